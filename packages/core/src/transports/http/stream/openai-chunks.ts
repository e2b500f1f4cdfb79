import { isObject } from '../../../files/fields.js';
import { textOf } from '../reply-field.js';
import { asText, callIn, type Draft } from './draft.js';
import { isOfAnotherSpeaker } from './speakers.js';

/** Some servers give every call the index 0 and tell them apart by id; others give the id only once. */
function addCallPiece(draft: Draft, { index, id, function: named }: Record<string, unknown>): void {
  const { name, arguments: written } = isObject(named) ? named : ({} as Record<string, unknown>);
  const current = draft.calls.get(draft.idAt.get(index));
  const startsAnother = !current || (name && current.written !== '' && name !== current.tool);
  if (id) draft.idAt.set(index, `${index} ${id}`);
  else if (startsAnother) draft.idAt.set(index, Symbol());
  const call = callIn(draft, draft.idAt.get(index));
  if (name !== call.tool) call.tool += asText(name);
  if (isObject(written)) call.args = written;
  else call.written += asText(written);
}

/** A chunk of Chat Completions. False for any other event. */
export function readOpenaiChunk(event: Record<string, unknown>, draft: Draft): boolean {
  if (!Array.isArray(event.choices)) return false;
  draft.understood = true;
  for (const choice of event.choices.filter(isObject)) {
    const delta = [choice.delta, choice.message].find(isObject) ?? {};
    const text = textOf(delta.content ?? choice.text, '') + asText(delta.refusal);
    if (!choice.index && !isOfAnotherSpeaker(delta)) draft.pieces.push(text);
    draft.reasoning.push(asText(delta.reasoning_content ?? delta.reasoning));
    if ('tool_calls' in delta) draft.showsCalls = true;
    for (const piece of [delta.tool_calls].flat().filter(isObject)) addCallPiece(draft, piece);
    if (isObject(delta.function_call)) addCallPiece(draft, { function: delta.function_call });
    if (choice.finish_reason) draft.ended = true;
  }
  return true;
}
