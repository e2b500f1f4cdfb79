import { createParser } from 'eventsource-parser';
import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import type { HttpResponse } from '../../client/client.js';
import { DATA_STREAM, uiChunksOf } from './data-stream.js';
import { asText } from './draft.js';

export interface Frame {
  /** The `event:` line of SSE. */
  name?: string;
  data: string;
  /** Undefined when the data is not JSON. */
  json: unknown;
  /** A comment or an id of SSE, which is no event. */
  remark?: 'comment' | 'id';
}

const SSE_START = /^\s*(?:(?:event|id|retry|message)?:.*[\r\n]+){0,20}data:(?: ?[[{"]|.*\r?\n\r?\n)/;
const SSE_LINE = /^(?:data|event)?:/m;
const BARE_LINE = /(?<=^|\n)(?!(?:data|event|id|retry)?:|[\r\n]|$)/g;
/** A field that SSE does not define, at the head of an event. */
const UNKNOWN_FIELD = /(?<=^|\n\r?\n)(?!(?:data|event|id|retry):)(?=[\w-]+:.*\r?\n(?:data|event):)/g;

function parseEvents(text: string, onError?: () => void): Frame[] {
  const events: Frame[] = [];
  const parser = createParser({
    onEvent({ event: name, data, id }) {
      if (id) events.push({ data: id, json: undefined, remark: 'id' });
      events.push({ name, data, json: tryJson(data) });
    },
    onComment: (data) => events.push({ data, json: undefined, remark: 'comment' }),
    onError,
  });
  // An event that was never finished has still left the agent.
  parser.feed(`${text}\n\n`);
  return events;
}

/** A server that writes `data: ${text}` leaves the text's later lines bare. A parser drops those, but they were sent. */
function serverSentEvents(text: string): Frame[] {
  let hasBareLines = false;
  const events = parseEvents(text, () => {
    hasBareLines = true;
  });
  return hasBareLines ? parseEvents(text.replace(UNKNOWN_FIELD, ':').replace(BARE_LINE, 'data: ')) : events;
}

function jsonLines(text: string): Frame[] {
  return text.split('\n').flatMap((line) => (line.trim() === '' ? [] : [{ data: line, json: tryJson(line) }]));
}

/** The events of a streamed response, or undefined for any other. Many streams are sent with a wrong type. */
export function framesOf(
  { text, contentType }: Pick<HttpResponse, 'text' | 'contentType'>,
  isOneJsonValue: boolean,
): Frame[] | undefined {
  if (/nd-?json|jsonl|json-lines|stream\+json/.test(contentType)) return jsonLines(text);
  if (isOneJsonValue) return undefined;
  if (contentType.includes('event-stream') ? text === '' || SSE_LINE.test(text) : SSE_START.test(text))
    return serverSentEvents(text);
  if (DATA_STREAM.test(text)) return uiChunksOf(text);
  if (!text.startsWith('{')) return undefined;
  // Some servers write one object straight after another.
  const lines = text.replace(/\}(?=\{"\w)/g, '}\n');
  return isObject(tryJson(lines.slice(0, lines.indexOf('\n') + 1))) ? jsonLines(lines) : undefined;
}

/** A whole JSON body as events: each item of a list, or else the one value. */
export const framesIn = (body: unknown): Frame[] => [body].flat().map((json) => ({ data: JSON.stringify(json), json }));

/** What an event calls itself. */
export const kindOf = ({ name = '' }: Frame, object: Record<string, unknown>): string =>
  asText(object.type) || asText(object.event) || name;
