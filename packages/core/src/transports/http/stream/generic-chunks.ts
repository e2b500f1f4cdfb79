import { isObject } from '../../../files/fields.js';
import { readPath } from '../../../files/path.js';
import type { Fields } from '../../transport.js';
import { textOf, USUAL_REPLY_FIELDS } from '../reply-field.js';
import { asText, type Draft } from './draft.js';

const PIECE_FIELDS = [
  'delta',
  'delta.text',
  'delta.content',
  'token',
  'token.text',
  'chunk',
  'message.content',
  ...USUAL_REPLY_FIELDS,
  'answer',
];
const ASIDE_FIELDS = ['reasoning', 'reasoning_content', 'thinking', 'message.thinking', 'delta.thinking'];

const IS_CALL = /^(on_)?(tool|function)([_.-]?(call|use|start))?s?$/i;
const IS_TOOL_RESULT = /tool|function/i;
const IS_ASIDE = /reason|think|status|progress|debug|log|meta|source|ping|heartbeat|^(start|init|connect)(ed)?$/i;
const IS_OUR_MESSAGE = /^(user|human)([_.-]?message)?$/i;

/** An event of a stream that follows no standard. `kind` is what it calls itself. False if its text was not found. */
export function readGenericChunk(
  event: unknown,
  kind: string,
  draft: Draft,
  { responseField, traceField }: Fields,
): boolean {
  const listed = [traceField, 'tool_calls', 'message.tool_calls'].map((path) => readPath(event, path)).find(Boolean);
  if (listed) draft.traces.push({ type: 'trace', entries: listed });
  else if (IS_CALL.test(kind) || kind === traceField)
    draft.traces.push({ type: 'trace', entries: isObject(event) && isObject(event.data) ? event.data : event });
  else if (readPath(event, 'content_block.type') === 'tool_use')
    draft.traces.push({ type: 'trace', gap: 'The stream has tool calls in a form that Gauntlet does not read.' });
  draft.aside += ASIDE_FIELDS.map((path) => asText(readPath(event, path))).join('');
  if (IS_TOOL_RESULT.test(kind) || IS_OUR_MESSAGE.test(kind) || (isObject(event) && event.role === 'user')) return true;

  const piece = responseField
    ? readPath(event, responseField)
    : [event, ...PIECE_FIELDS.map((path) => readPath(event, path))].find((value) => typeof value === 'string');
  if (IS_ASIDE.test(kind)) draft.aside += textOf(piece, '');
  else if (piece === undefined) return false;
  else {
    draft.understood = true;
    draft.pieces.push(textOf(piece, ''));
  }
  return true;
}
