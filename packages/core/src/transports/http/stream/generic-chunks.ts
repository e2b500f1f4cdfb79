import { isObject } from '../../../files/fields.js';
import { readPath } from '../../../files/path.js';
import type { Fields } from '../../transport.js';
import { textOf, USUAL_REPLY_FIELDS } from '../reply-field.js';
import { addCall } from './described-chunks.js';
import { AGENT_THOUGHT } from './description.js';
import { asText, type Draft } from './draft.js';
import { addResult } from './generic-results.js';
import { isAnotherSpeaker, isOfAnotherSpeaker } from './speakers.js';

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
const REASONING_FIELDS = ['reasoning', 'reasoning_content', 'thinking', 'message.thinking', 'delta.thinking'];

const IS_CALL = /^(on_)?(tool|function)([_.-]?(call|use|start))?s?$/i;
const IS_RESULT = /^(on_)?(tool|function)([_.-]?call)?[_.-]?(result|output|response|end|error)$/i;
const IS_REASONING = /reason|think/i;
const IS_ASIDE = /tool|function|status|progress|debug|log|meta|source|ping|heartbeat|^(start|init|connect)(ed)?$/i;
const IS_SPEECH =
  /^((ai|agent|assistant|bot|llm|final|text|content|message|answer|response|reply|output|token|delta|chunk|stream)[_.-]?)*$/i;

/** A tool's message that names no tool does not show which calls were made. */
const isBareResult = (event: unknown, kind: string): boolean =>
  kind === 'tool' && isObject(event) && 'content' in event && !/"(tool|\w*name)":/i.test(JSON.stringify(event));

/** An event of a stream that follows no standard. `kind` is what it calls itself. False if its text was not found. */
export function readGenericChunk(
  event: unknown,
  kind: string,
  draft: Draft,
  { responseField, traceField }: Fields,
): boolean {
  const listed = [traceField, 'tool_calls', 'message.tool_calls'].map((path) => readPath(event, path)).find(Boolean);
  if (listed) draft.traces.push({ type: 'trace', entries: listed });
  else if ((IS_CALL.test(kind) && !isBareResult(event, kind)) || kind === traceField)
    draft.traces.push({
      type: 'trace',
      entries: structuredClone(isObject(event) && isObject(event.data) ? event.data : event),
    });
  else if (IS_RESULT.test(kind) && isObject(event)) addResult(event, draft);
  else if (kind === 'agent_thought' && isObject(event) && typeof event.tool === 'string')
    addCall(event, AGENT_THOUGHT, draft);
  draft.reasoning.push(...REASONING_FIELDS.map((path) => asText(readPath(event, path))));
  const holders = ['', 'message', 'delta', responseField?.replace(/\.?[^.]*$/, '') ?? '', responseField ?? ''];
  const isOthers = isAnotherSpeaker(kind) || holders.some((path) => isOfAnotherSpeaker(readPath(event, path)));
  if (IS_ASIDE.test(kind) || kind === traceField || isOthers) return true;

  const isSpeech = IS_SPEECH.test(kind);
  const paths = isSpeech && kind ? [...PIECE_FIELDS, 'data'] : PIECE_FIELDS;
  const piece = responseField
    ? readPath(event, responseField)
    : [event, ...paths.map((path) => readPath(event, path))].find((value) => typeof value === 'string');
  if (IS_REASONING.test(kind)) draft.reasoning.push(textOf(piece, ''));
  else if (piece === undefined) return false;
  else {
    draft.understood = true;
    (isSpeech ? draft.pieces : draft.guesses).push(textOf(piece, ''));
  }
  return true;
}
