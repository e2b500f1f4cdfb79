import { isObject } from '../../../files/fields.js';
import { readPath } from '../../../files/path.js';
import { nestsTooDeep } from '../../../limits.js';
import type { Ending, StepEvent } from '../../../model/events.js';
import { type Fault, fault, reasoningEvents } from '../../../model/events.js';
import type { Fields } from '../../transport.js';
import { missingReplyField, textOf } from '../reply-field.js';
import { asText, type Draft, emptyDraft, hasEntries, tracesOf } from './draft.js';
import type { Frame } from './frames.js';
import { readGenericChunk } from './generic-chunks.js';
import { readOpenaiChunk } from './openai-chunks.js';
import { readUiChunk } from './ui-chunks.js';

const IS_END = /^(done|end|finish|completed?|stop|(message|stream)[_.-](stop|end)|response\.completed)$/i;
const IS_ERROR = /(^|[_.-])(error|failed)$/i;
const BROKEN_OFF = 'The stream ended before the reply was complete.';

function readEvent({ name = '', data, json }: Frame, draft: Draft, fields: Fields, isRawText: boolean): void {
  const object = !isRawText && isObject(json) ? json : {};
  const kind = asText(object.type) || asText(object.event) || name;
  if (data.trim() === '[DONE]') draft.ended = true;
  else if (readUiChunk(object, draft)) return;
  else if ((IS_ERROR.test(kind) && !/tool/i.test(kind)) || name === 'error' || (object.error && !/tool/i.test(kind)))
    draft.error = data;
  else if (!readOpenaiChunk(object, draft)) {
    const isEnd = IS_END.test(kind) || object.done === true;
    draft.ended ||= isEnd;
    if (isRawText && !isEnd)
      readGenericChunk(kind && json !== undefined && typeof json === 'object' ? json : data, kind, draft, fields);
    else if (json !== undefined) {
      if (!readGenericChunk(json, kind, draft, fields) && !isEnd) draft.unread.push(json);
    }
    // Half an event: it may still hold a secret.
    else if (/^\s*[{"]/.test(data)) draft.error ??= data;
    else draft.aside += `\n${data}\n`;
  }
}

/** Some streams send the whole text so far each time, and some repeat it in their last event. */
function joined(all: readonly string[]): string {
  const pieces = all.filter((piece) => piece !== '');
  const last = pieces.at(-1) ?? '';
  const isCumulative =
    pieces.length > 2 &&
    pieces[0] !== last &&
    pieces.every((piece, index) => piece.startsWith(pieces[index - 1] ?? ''));
  const text = pieces.join('');
  return isCumulative || (pieces.length > 2 && text === last + last) ? last : text;
}

export interface StreamContext extends Fields {
  sent: string;
  /** Why the body is not whole. */
  cut: Fault | undefined;
  /** This agent's streams are known to say when they are finished. */
  expectsEnd: boolean;
}

function failureOf({ error, ended }: Draft, { cut, expectsEnd }: StreamContext): Fault | undefined {
  if (cut && cut.cause !== 'dropped') return cut;
  if (error !== undefined)
    return fault('server_error', cut ? BROKEN_OFF : 'The stream carried an error, or an event that was cut.');
  return !ended && (cut || expectsEnd) ? fault('server_error', BROKEN_OFF) : undefined;
}

interface ReadStream {
  events: StepEvent[];
  session: unknown;
  ended: boolean;
}

/** Joins a stream's events into one reply. What came before a failure is kept, and graded. */
export function readStream(events: readonly Frame[], context: StreamContext): ReadStream {
  const draft = emptyDraft();
  const readable = events.map((event) => (nestsTooDeep(event.json) ? { ...event, json: undefined } : event));
  const unnamed = readable.filter(({ name, data }) => !IS_END.test(name ?? '') && data.trim() !== '[DONE]');
  const isRawText =
    unnamed.filter(({ json }) => typeof json === 'string' || typeof json === 'object').length < unnamed.length / 2;
  for (const event of readable) readEvent(event, draft, context, isRawText);

  const text = joined(draft.pieces);
  const traces = tracesOf(draft);
  const hasCalls = traces.some(({ entries }) => hasEntries(entries));
  const failure = failureOf(draft, context);
  const { sessionField, responseField, sent } = context;
  const session = sessionField && readable.map(({ json }) => readPath(json, sessionField)).findLast(Boolean);
  const result = (ending: Ending): ReadStream => ({
    events: [...reasoningEvents(draft.aside.trim()), ...traces, ending],
    session,
    ended: draft.ended,
  });

  if (failure) return result({ ...failure, text: [text, draft.error].filter(Boolean).join('\n') });
  const { understood, unread } = draft;
  if (understood || unread.length === 0 || hasCalls)
    return result({ type: 'reply', text, source: 'a stream', awaitsTools: text === '' && hasCalls });
  const sample = unread[Math.floor((unread.length - 1) / 2)];
  return result({ ...missingReplyField(sample, responseField, sent), text: textOf(unread) });
}
