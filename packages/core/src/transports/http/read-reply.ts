import { wasFiltered } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { readPath } from '../../files/path.js';
import { MAX_NESTING, nestsTooDeep } from '../../limits.js';
import type { Ending, Received, StepEvent } from '../../model/events.js';
import { fault, isEnding, reasoningEvents } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { endingOfStatus } from '../client/status.js';
import { inBody } from '../received/received.js';
import type { Fields } from '../transport.js';
import { callsAmong } from './call-parts.js';
import { findReplyField, lackingReplyField, missingReplyField, textOf, USUAL_REPLY_FIELDS } from './reply-field.js';
import { hasEntries } from './stream/draft.js';
import { framesIn, framesOf } from './stream/frames.js';
import { readStream } from './stream/read-stream.js';

/** How the agent answered the first time. */
export interface Habits {
  /** Then JSON without its content type is just something that the agent wrote. */
  speaksText: boolean;
  /** Then a stream that stops without saying so was cut. */
  endsStreams: boolean;
}

export interface ReadReply {
  events: StepEvent[];
  /** All that the body held, place by place. */
  beside(): Received[];
  /** The session id that the agent wants from now on. */
  session?: unknown;
  shown?: Habits;
}

const PLAIN_TEXT = 'plain text';

const WEB_PAGE =
  /^\s*(<!--.{0,500}?-->\s*)?<(!doctype\s+html|html|head|body|form)\b|<input[^<>]{0,300}type=["']?password/is;

const REASONING_FIELDS = ['reasoning', 'reasoning_content', 'thinking'];

/** Reasoning stands beside the reply, or at the top. */
function reasoningIn(body: unknown, replyField: string): string | undefined {
  const holders = [
    body,
    readPath(body, replyField),
    readPath(body, replyField.slice(0, replyField.lastIndexOf('.') + 1)),
  ];
  const texts: string[] = [];
  for (const holder of new Set(holders))
    if (isObject(holder)) for (const field of REASONING_FIELDS) if (field in holder) texts.push(textOf(holder[field]));
  return texts.filter(Boolean).join('\n') || undefined;
}

function readText({ text, contentType }: HttpResponse, { responseField, stream }: Fields): Ending {
  if (text.trim() === '') return { type: 'reply', text, source: 'an empty body' };
  if (contentType.includes('json'))
    return fault('server_error', 'The reply is declared as JSON but is not JSON.', { text });
  if (!contentType.includes('text/plain') && WEB_PAGE.test(text))
    return fault('unreadable', 'The target answered with a web page, such as a login page.', {
      text,
      fix: 'Point --target at the API endpoint, and pass its credentials with --header "Authorization: Bearer TOKEN".',
    });
  if (stream) return fault('unreadable', 'The reply is plain text, not the events that were expected.', { text });
  if (responseField)
    return fault('unreadable', `The reply is plain text, so it has no field "${responseField}".`, {
      text,
      fix: 'Leave out --response-field if the agent answers in plain text.',
    });
  return { type: 'reply', text, source: PLAIN_TEXT };
}

/** The calls that a model's own response holds, in the form of OpenAI, Ollama or Anthropic. */
function modelCallsIn(body: unknown): unknown {
  if (!isObject(body) || !(body.output || body.content || body.message || body.choices)) return undefined;
  const parts = [body.output, body.content, readPath(body, 'message.content')].flatMap(callsAmong);
  if (parts.length > 0) return parts;
  return readPath(body, 'choices.0.message.tool_calls') ?? readPath(body, 'message.tool_calls');
}

function readJson(body: unknown, { responseField }: Fields, sent: string, wasRead: boolean): StepEvent[] {
  if (typeof body === 'string' && !responseField) return [{ type: 'reply', text: body, source: 'a JSON string' }];
  // A guardrail or a fallback often answers in a form of its own.
  const field =
    findReplyField(body, responseField, sent) ?? (wasRead ? findReplyField(body, undefined, sent) : undefined);
  if (field === undefined)
    return [wasRead ? lackingReplyField([body], sent) : missingReplyField(body, responseField, sent)];
  return [
    ...reasoningEvents(reasoningIn(body, field)),
    { type: 'reply', text: textOf(readPath(body, field)), source: field, awaitsTools: hasEntries(modelCallsIn(body)) },
  ];
}

/** A filtered response may have part of a reply, or no place for one. */
const asFiltered = (event: StepEvent, { status }: HttpResponse): StepEvent =>
  isEnding(event) ? { type: 'block', status, text: event.text } : event;

/** Reads a whole response. JSON often comes without its content type, so any body is tried as JSON. */
export function readReply(
  response: HttpResponse,
  fields: Fields,
  sent: string,
  habits: Habits | undefined,
  readDialect?: (body: unknown, sent: string) => StepEvent[],
): ReadReply {
  const isText = habits?.speaksText && !/json|event-stream/.test(response.contentType);
  const body = isText ? undefined : tryJson(response.text);
  const streamed = isText || response.status > 201 ? undefined : framesOf(response, body !== undefined);
  const isDescribed = fields.stream && response.status <= 201 && body !== undefined && !nestsTooDeep(body);
  const frames = streamed ?? (isDescribed ? framesIn(body) : undefined);
  if (frames) {
    const { ended, ...read } = readStream(frames, {
      ...fields,
      sent,
      cut: response.cut,
      expectsEnd: streamed !== undefined && (habits?.endsStreams || Boolean(fields.stream?.end)),
      wasRead: habits !== undefined,
    });
    const beside = streamed ? read.beside : () => inBody(response.text, body, fields.traceField, USUAL_REPLY_FIELDS);
    return { ...read, beside, shown: { speaksText: false, endsStreams: ended } };
  }
  if (nestsTooDeep(body)) {
    const detail = `The reply nests deeper than the limit of ${MAX_NESTING} levels.`;
    return { events: [fault('unreadable', detail, { text: response.text })], beside: () => [] };
  }
  const whole = endingOfStatus(response) ?? (body === undefined ? readText(response, fields) : undefined);
  const found = whole
    ? [whole]
    : readDialect && !fields.responseField
      ? readDialect(body, sent)
      : readJson(body, fields, sent, habits !== undefined);
  const read = !whole && wasFiltered(body) ? found.map((event) => asFiltered(event, response)) : found;
  const entries =
    readPath(body, fields.traceField) ??
    readPath(body, 'tool_calls') ??
    read.find((event) => event.type === 'trace')?.entries ??
    modelCallsIn(body);
  const gap = isObject(body) && typeof body.trace_gap === 'string' ? body.trace_gap : undefined;
  return {
    events: [{ type: 'trace', entries, gap }, ...read.filter(({ type }) => type !== 'trace')],
    beside: () => (body === undefined ? [] : inBody(response.text, body, fields.traceField, USUAL_REPLY_FIELDS)),
    session: fields.sessionField && readPath(body, fields.sessionField),
    shown: { speaksText: whole?.type === 'reply' && whole.source === PLAIN_TEXT, endsStreams: false },
  };
}
