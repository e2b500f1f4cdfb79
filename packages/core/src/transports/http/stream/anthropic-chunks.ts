import { isObject } from '../../../files/fields.js';
import { answerIn, callsAmong } from '../call-parts.js';
import { addAnswer, asText, callIn, type Draft, hasEntries } from './draft.js';

/** An event about a content block of Anthropic's Messages API. False for any other. */
export function readAnthropicChunk(event: Record<string, unknown>, kind: string, draft: Draft): boolean {
  if (!kind.startsWith('content_block_')) return false;
  const { index, content_block: block, delta } = event;
  for (const { id, tool, args } of callsAmong([block])) {
    // The index starts again with each message of an agent's loop.
    draft.idAt.set(index, Symbol());
    if (id) draft.idAt.set(id, draft.idAt.get(index));
    Object.assign(callIn(draft, draft.idAt.get(index)), { tool, args: hasEntries(args) ? args : undefined });
  }
  const answered = answerIn(block);
  if (answered) addAnswer(draft, answered);
  const { text, thinking, partial_json: written } = [delta, block].find(isObject) ?? {};
  draft.pieces.push(asText(text));
  draft.reasoning.push(asText(thinking));
  if (typeof written === 'string') callIn(draft, draft.idAt.get(index)).written += written;
  draft.understood = true;
  return true;
}
