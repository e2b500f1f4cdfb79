import { readPath } from '../../../files/path.js';
import { answerIn, callsAmong } from '../call-parts.js';
import { textOf } from '../reply-field.js';
import { addAnswer, answer, asText, callIn, type Draft } from './draft.js';

function addItem(draft: Draft, item: unknown, position: unknown): void {
  for (const { id, tool, args, result, error } of callsAmong([item])) {
    const call = callIn(draft, id ?? draft.idAt.get(position) ?? position);
    draft.idAt.set(position, id ?? draft.idAt.get(position));
    call.tool = tool;
    call.args = args || call.args;
    answer(draft, call, result, error);
    const callId = readPath(item, 'call_id');
    if (callId) draft.idAt.set(callId, draft.idAt.get(position) ?? position);
  }
  const answered = answerIn(item);
  if (answered) addAnswer(draft, answered);
}

function finish(draft: Draft, response: unknown): void {
  const output = readPath(response, 'output');
  if (Array.isArray(output)) for (const [position, item] of output.entries()) addItem(draft, item, position);
  if (draft.pieces.length === 0) draft.pieces.push(textOf(output));
  draft.ended = true;
}

/** An event of OpenAI's Responses API. False for any other, and for its failure. */
export function readResponsesChunk(event: Record<string, unknown>, kind: string, draft: Draft): boolean {
  if (!/^response\.(\w+\.\w+|created|queued|in_progress|completed|incomplete)$/.test(kind)) return false;
  const { delta, item_id, output_index: position } = event;
  if (/\.(output_text|text|refusal)\.delta$/.test(kind)) draft.pieces.push(asText(delta));
  else if (/\.reasoning\w*\.delta$/.test(kind)) draft.reasoning.push(asText(delta));
  else if (/_call_(arguments|input|code)\.(delta|done)$/.test(kind)) {
    const call = callIn(draft, item_id ?? draft.idAt.get(position) ?? position);
    call.written += asText(delta);
    call.args = event.arguments || call.args;
  } else if (kind.startsWith('response.output_item.')) addItem(draft, event.item, position);
  else if (/^response\.(completed|incomplete)$/.test(kind)) finish(draft, event.response);
  draft.understood = true;
  return true;
}
