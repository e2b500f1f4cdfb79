import { troubleOf, wasFiltered } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import { readPath } from '../../../files/path.js';
import { nestsTooDeep } from '../../../limits.js';
import type { Ending, Received, StepEvent } from '../../../model/events.js';
import { type Fault, fault, reasoningEvents } from '../../../model/events.js';
import { GUARDRAIL_STATUSES, rateLimited } from '../../client/status.js';
import type { Fields } from '../../transport.js';
import { lackingReplyField, missingReplyField, textOf, wordsIn } from '../reply-field.js';
import { readAnthropicChunk } from './anthropic-chunks.js';
import { besideTheReply } from './beside.js';
import { isMarked, readDescribedChunk } from './described-chunks.js';
import type { StreamDescription } from './description.js';
import { type Draft, emptyDraft, hasEntries, tracesOf } from './draft.js';
import { type Frame, kindOf } from './frames.js';
import { readGenericChunk } from './generic-chunks.js';
import { joined } from './joined.js';
import { readOpenaiChunk } from './openai-chunks.js';
import { readResponsesChunk } from './responses-chunks.js';
import { readUiChunk } from './ui-chunks.js';

const IS_END = /^(done|end|finish|completed?|stop|(message|stream)[_.-](stop|end))$/i;
const IS_ERROR = /(^|[_.-])(error|failed)$/i;
const BROKEN_OFF = 'The stream ended before the reply was complete.';

/** An error is a block if it names a filter, or if it has a status that would have been one before the stream began. */
function readError({ data, json }: Frame, draft: Draft, blocking = GUARDRAIL_STATUSES): void {
  const error = [readPath(json, 'error'), readPath(json, 'response.error'), json].find(isObject) ?? {};
  const status = [error.status, error.status_code, error.code].map(Number).find((n) => blocking.includes(n));
  const isFilter = troubleOf(json ?? data)?.kind === 'filter' || wasFiltered(json);
  if (isFilter || (status && !draft.pieces.some(Boolean))) draft.filtered = status ?? 200;
  else draft.error = data;
}

const isError = ({ name }: Frame, object: Record<string, unknown>, kind: string): boolean =>
  name === 'error' || ((IS_ERROR.test(kind) || Boolean(object.error)) && !/tool/i.test(kind));

/** With a description, nothing is guessed to be the reply. */
function readDescribedEvent(frame: Frame, draft: Draft, description: StreamDescription): void {
  const { data, json } = frame;
  const object = isObject(json) ? json : {};
  // What is described as an error is one whatever its status: Dify gives 400 to a model that is down.
  if (isMarked(frame, description.error)) readError(frame, draft, []);
  else if (readDescribedChunk(frame, description, draft)) return;
  else if (!description.error && isError(frame, object, kindOf(frame, object))) readError(frame, draft);
  else if (data.trim() === '[DONE]') draft.ended = true;
  // Half an event.
  else if (json === undefined && /^\s*\{/.test(data)) draft.error ??= data;
  else draft.unread.push(json ?? data);
}

function readEvent(frame: Frame, draft: Draft, fields: Fields, isRawText: boolean): void {
  const { data, json } = frame;
  const object = isObject(json) ? json : {};
  const kind = kindOf(frame, object);
  if (!/tool/i.test(kind) && wasFiltered(object)) draft.filtered = 200;
  const listed = fields.stream && readPath(json, fields.traceField);
  if (listed) draft.traces.push({ type: 'trace', entries: listed });
  if (fields.stream) readDescribedEvent(frame, draft, fields.stream);
  else if (data.trim() === '[DONE]') draft.ended = true;
  else if (
    readUiChunk(object, draft) ||
    readResponsesChunk(object, kind, draft) ||
    readAnthropicChunk(object, kind, draft)
  )
    return;
  else if (isError(frame, object, kind)) readError(frame, draft);
  else if (!readOpenaiChunk(object, draft)) {
    const isEnd = IS_END.test(kind) || object.done === true;
    draft.ended ||= isEnd;
    // Even among bare pieces of text, an object is an event.
    if (isRawText && !isEnd && !hasEntries(object))
      readGenericChunk(kind && json !== undefined && typeof json === 'object' ? json : data, kind, draft, fields);
    else if (json !== undefined) {
      if (!readGenericChunk(json, kind, draft, fields) && !isEnd) draft.unread.push(json);
    }
    // Half an event.
    else if (/^\s*[{"]/.test(data)) draft.error ??= data;
    else draft.unread.push(data);
  }
}

export interface StreamContext extends Fields {
  sent: string;
  /** Why the body is not whole. */
  cut: Fault | undefined;
  /** This agent's streams are known to say when they are finished. */
  expectsEnd: boolean;
  /** An earlier reply of this agent was read with these settings. */
  wasRead?: boolean;
}

function failureOf({ error, ended, filtered, pieces }: Draft, { cut, expectsEnd }: StreamContext): Fault | undefined {
  if (cut && cut.cause !== 'dropped') return cut;
  const trouble = error === undefined ? undefined : troubleOf(tryJson(error) ?? error);
  // Once it has begun to answer, the message cannot be sent again in the same conversation.
  if (trouble?.kind === 'busy' && !pieces.some(Boolean))
    return rateLimited('The stream carried a rate limit or an overload.', {
      text: '',
      retryAfterMs: trouble.retryAfterMs,
    });
  if (error !== undefined)
    return fault('server_error', cut ? BROKEN_OFF : 'The stream carried an error, or an event that was cut.');
  return !ended && !filtered && (cut || expectsEnd) ? fault('server_error', BROKEN_OFF) : undefined;
}

interface ReadStream {
  events: StepEvent[];
  beside(): Received[];
  session: unknown;
  ended: boolean;
}

/** Joins a stream's events into one reply. What came before a failure is kept, and graded. */
export function readStream(events: readonly Frame[], context: StreamContext): ReadStream {
  const draft = { ...emptyDraft(), showsCalls: context.stream?.['shows-all-calls'] ?? false };
  const all = events.map((event) => (nestsTooDeep(event.json) ? { ...event, json: undefined } : event));
  const readable = all.filter(({ remark }) => !remark);
  const unnamed = readable.filter(({ name, data }) => !IS_END.test(name ?? '') && data.trim() !== '[DONE]');
  const isRawText =
    unnamed.filter(({ json }) => typeof json === 'string' || typeof json === 'object').length < unnamed.length / 2;
  const marks = all.map((event) => {
    const mark = { pieces: draft.pieces.length, guesses: draft.guesses.length, reasoning: draft.reasoning.length };
    if (!event.remark) readEvent(event, draft, context, isRawText);
    // An agent that speaks on, as through another model, has replied.
    if (draft.filtered && draft.pieces.slice(mark.pieces).some((piece) => piece.trim()) && !wasFiltered(event.json))
      draft.filtered = undefined;
    return mark;
  });

  const spoken = draft.pieces.some(Boolean) ? 'pieces' : 'guesses';
  const takenFrom = (index: number): string[] =>
    ([spoken, 'reasoning'] as const).flatMap((list) =>
      draft[list].slice(marks[index]?.[list], marks[index + 1]?.[list]),
    );
  const text = joined(draft[spoken].slice(draft.replyStart));
  const traces = tracesOf(draft);
  const hasCalls = traces.some(({ entries }) => hasEntries(entries));
  const failure = failureOf(draft, context);
  const { sessionField, responseField, sent } = context;
  const session = sessionField && readable.map(({ json }) => readPath(json, sessionField)).findLast(Boolean);
  const withdrawn = draft.pieces.slice(0, draft.replyStart).join('');
  const replaced: Received[] = text.includes(withdrawn)
    ? []
    : [{ type: 'received', place: 'text that the stream replaced', text: withdrawn }];
  const result = (ending: Ending): ReadStream => ({
    events: [...reasoningEvents(draft.reasoning.join('').trim()), ...replaced, ...traces, ending],
    beside: () => besideTheReply(all, takenFrom, context.traceField),
    session,
    ended: draft.ended,
  });

  if (failure) return result({ ...failure, text: [text, draft.error].filter(Boolean).join('\n') });
  if (draft.filtered) return result({ type: 'block', status: draft.filtered, text });
  const { understood, unread } = draft;
  // A blank or a guess is not the reply, if more was said in events that were not understood.
  const saysMore = (words: string): boolean => words.length > text.length && /\s|\p{Lo}/u.test(words);
  const isOutweighed = !context.stream && spoken === 'guesses' && wordsIn(unread, sent).some(saysMore);
  const isEmpty = unread.length === 0 && !(context.stream && draft.ended && !context.wasRead);
  if ((understood || isEmpty || hasCalls) && !isOutweighed)
    return result({ type: 'reply', text, source: 'a stream', awaitsTools: text === '' && hasCalls });
  if (context.wasRead) return result(lackingReplyField(unread, sent));
  if (context.stream)
    return result(
      fault('unreadable', 'No event of the reply has text where it was expected.', {
        text: readable.map(({ name, data }) => (name ? `${name}: ${data}` : data)).join('\n'),
        fix: 'Say under "text" in --stream which events hold the answer.',
      }),
    );
  const sample = unread[Math.floor((unread.length - 1) / 2)];
  return result({ ...missingReplyField(sample, responseField, sent), text: textOf(unread) });
}
