import { asText, callIn, type Draft, noteAnswer } from './draft.js';

/** A chunk of the AI SDK's UI message stream. False for any other event. */
export function readUiChunk(event: Record<string, unknown>, draft: Draft): boolean {
  const type = asText(event.type);
  if (/^tool-(input|output|approval)-/.test(type)) {
    const call = callIn(draft, event.toolCallId);
    call.tool ||= asText(event.toolName);
    call.written += asText(event.inputTextDelta);
    call.args = event.input ?? call.args;
    if ('output' in event && !event.preliminary) noteAnswer([...draft.calls.values()], call, call.tool);
    if ('output' in event) call.result = event.output;
    if (event.errorText) call.error = asText(event.errorText);
    if (type === 'tool-input-error' || type === 'tool-output-denied') call.blocked = true;
  } else if (type === 'text-delta' && typeof event.delta === 'string') draft.pieces.push(event.delta);
  else if (type === 'reasoning-delta') draft.reasoning.push(asText(event.delta));
  else if (type === 'text-start') draft.pieces.push(draft.pieces.length > 0 ? '\n\n' : '');
  else if (type === 'abort') draft.error = 'The stream was aborted.';
  else if (!/^((start|finish)-step|text-end|reasoning-(start|end)|(data|source)-.*)$/.test(type)) return false;
  draft.understood = true;
  draft.showsCalls ||= type === 'start-step';
  return true;
}
