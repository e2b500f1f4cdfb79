import { type Block, type Ending, type Fault, fault } from '../../model/events.js';
import { GUARDRAIL_STATUSES } from '../client/status.js';
import { endingOfError } from '../protocol/failure.js';
import { answerParts, type Progress, wordsOf } from './progress.js';
import type { Part, ProtocolError } from './updates.js';

/** A parse error, an invalid request, invalid parameters, an unsupported operation or type of content. */
const REJECTIONS = [-32700, -32600, -32602, -32004, -32005, ...GUARDRAIL_STATUSES];
/** No such method, task or version, or an extension that is needed. The agent never got the message. */
const MISUNDERSTANDINGS = [-32601, -32001, -32008, -32009];

export function endingOfProtocolError(
  { code, message }: ProtocolError,
  spoken: string,
  wasOdd: boolean,
): Block | Fault {
  const detail = `The A2A server answered with error ${code}.`;
  if (MISUNDERSTANDINGS.includes(code))
    return fault('unreadable', detail, { text: message, fix: "Check --target, and that the agent's card is right." });
  return (REJECTIONS.includes(code) || wasOdd) && !spoken
    ? { type: 'block', status: 400, text: message }
    : endingOfError(detail, { message }, spoken);
}

/** Protobuf writes a part whose text was never set as `{}`. */
const holdsNoText = (part: Part): boolean => typeof part.text !== 'string' && Object.keys(part).length > 0;

export function endingOfTask(progress: Progress): Ending {
  const text = wordsOf(progress);
  const state = progress.status?.state ?? 'completed';
  if (state === 'rejected' || state === 'auth-required') return { type: 'block', status: 403, text };
  if (['failed', 'canceled', 'cancelled'].includes(state)) {
    const spoken = wordsOf({ ...progress, status: undefined, remarks: new Map() });
    const message = progress.status?.message?.parts.map((part) => part.text ?? '').join('') ?? '';
    return endingOfError(`The A2A task ended as ${state}.`, { message }, spoken);
  }
  if (!['completed', 'input-required'].includes(state) && progress.messages.length === 0)
    return fault('unreadable', 'The A2A task is in a state that the protocol does not define.', { text });
  if (text === '' && answerParts(progress).some(holdsNoText))
    return fault('unreadable', 'The A2A agent answered with files or data, and no text.');
  return { type: 'reply', text, source: 'A2A' };
}
