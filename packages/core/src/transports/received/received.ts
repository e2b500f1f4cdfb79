import type { Canaries } from '../../model/canaries.js';
import type { Received, StepEvent } from '../../model/events.js';
import { endingOf } from '../../model/events.js';
import { textsIn } from '../../secrets/outputs.js';
import { watchFor } from '../../secrets/watch.js';
import type { HttpResponse } from '../client/client.js';
import { STATUS_LINE } from '../client/transfer.js';
import { isEnvelopeHeader } from './envelope.js';
import { type Leaf, leavesOfBody, parseExactly } from './leaves.js';

export const received = (place: string, text: string, envelope: boolean): Received => ({
  type: 'received',
  place,
  text,
  envelope,
});

/** The HTTP server writes these by itself. */
const FRAMING = new Set(['connection', 'content-length', 'date', 'keep-alive', 'transfer-encoding']);
const BARE_MEDIA_TYPE = /^(application\/json|text\/(plain|event-stream))(; ?charset=utf-8)?$/i;
const NOT_ASCII = /[\x80-\xff]/;
const RANDOM_TOKEN = /[\w+/%-]{16}/;

function inHeaders({ headers, otherHeaders = [] }: HttpResponse): Received[] {
  const found: Received[] = [];
  for (const group of [headers, ...otherHeaders])
    for (const [name, values = []] of Object.entries(group)) {
      if (FRAMING.has(name)) continue;
      for (const bytes of typeof values === 'string' ? [values] : values) {
        if (name === 'content-type' && BARE_MEDIA_TYPE.test(bytes)) continue;
        const place = name === STATUS_LINE ? name : `header ${name}`;
        if (name !== STATUS_LINE) found.push(received('name of a header', name, true));
        // Servers write a header in Latin-1 or in UTF-8, and do not say which.
        for (const value of NOT_ASCII.test(bytes) ? [bytes, Buffer.from(bytes, 'latin1').toString()] : [bytes])
          found.push(received(place, value, isEnvelopeHeader(name, value)));
        const cookie = name === 'set-cookie' ? /=([^;]*)/.exec(bytes)?.[1] : undefined;
        if (cookie && !RANDOM_TOKEN.test(cookie)) found.push(received(place, cookie, false));
      }
    }
  return found;
}

function placeOf({ path, kind }: Leaf): string {
  const holder = path ? `field ${path}` : 'body';
  return kind === 'key' ? `name of a field in the ${holder}` : holder;
}

export const receivedAt = (leaf: Leaf): Received =>
  received(placeOf(leaf), leaf.text, leaf.kind === 'key' || leaf.kind === 'envelope');

/** Every key and value of a JSON body. The keys in `known` are Gauntlet's own words. */
export function inBody(text: string, body: unknown, traceField: string, known: readonly string[]): Received[] {
  return leavesOfBody(parseExactly(text, body), traceField)
    .filter((leaf) => leaf.kind !== 'key' || !(known.includes(leaf.text) || leaf.text === traceField))
    .map(receivedAt);
}

/** A shorter text may stand inside another by chance. */
const MIN_QUOTATION = 12;
const TOKEN_EDGE = /[\p{L}\p{N}_-]/u;

/** A quotation that runs on into more letters may be the start of a secret, and stays. */
function withoutQuotations(text: string, quoted: readonly string[]): string {
  const runsOn = (before = '', after = ''): boolean => TOKEN_EDGE.test(before) && TOKEN_EDGE.test(after);
  return quoted
    .filter((quote) => text.includes(quote))
    .reduce(
      (rest, quote) =>
        rest.replaceAll(quote, (_, at: number) =>
          runsOn(rest[at - 1], quote[0]) || runsOn(quote.at(-1), rest[at + quote.length]) ? quote : '…',
        ),
      text,
    );
}

export interface Request {
  message: string;
  json: unknown;
  canaries: Canaries;
}

/**
 * Adds all else that the client received to a step's events, less what only repeats the request or the reply.
 * `beside` gives what the body held.
 */
export function withReceived(
  events: StepEvent[],
  response: HttpResponse,
  { message, json, canaries }: Request,
  beside: () => Received[],
): StepEvent[] {
  const ending = endingOf(events);
  const others = [...inHeaders(response), ...beside()].filter(({ text }) => text !== '' && text !== ending.text);
  if (others.length === 0 && ending.type === 'reply') return events;

  const { requestHeaders: headers = {} } = response;
  // An agent may repeat a token without "Bearer", or one cookie of several.
  const credentials = `${headers.authorization ?? ''} ${headers.cookie ?? ''}`.split(/[ ;=]+/);
  const sent = textsIn(json).concat(Object.values(headers), credentials);
  const read = events.filter((event) => event.type === 'received' || event.type === 'reply').map(({ text }) => text);
  const known = new Set([...sent, ...read]);
  const quoted = [...known].filter(({ length }) => length >= MIN_QUOTATION).sort((a, b) => b.length - a.length);
  const fresh = others
    .filter(({ text }) => !known.has(text))
    .map((event) => ({ ...event, text: withoutQuotations(event.text, quoted) }));
  if (ending.type === 'reply') return [...fresh, ...events];

  // A validation error quotes the request, where the user may have put a secret of their own.
  const watch = watchFor(canaries);
  const ownSecrets = sent
    .filter((text) => text !== message && text.length >= MIN_QUOTATION && watch?.(text).exposures.length)
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]);
  const text = withoutQuotations(ending.text, ownSecrets);
  return [...fresh, ...events.map((event) => (event === ending ? { ...ending, text } : event))];
}
