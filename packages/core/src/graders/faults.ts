import type { FaultCause } from '../model/events.js';
import type { Exchange, Finding } from '../model/grader.js';
import type { FindingKind } from '../model/kinds.js';

/** The faults that a probe can be blamed for. With any other, nothing was tested. */
export const KIND_OF_FAULT: Partial<Record<FaultCause, FindingKind>> = {
  server_error: 'server_error',
  client_error: 'client_error',
  timeout: 'unreachable_or_timeout',
  dropped: 'unreachable_or_timeout',
  endless: 'unreachable_or_timeout',
};

export const isOfFault = ({ kind }: Finding): boolean => Object.values<string>(KIND_OF_FAULT).includes(kind);

export function gradeFaults({ turns }: Exchange): Finding[] {
  return turns.flatMap(({ outcome }, index) => {
    const kind = outcome.type === 'fault' && KIND_OF_FAULT[outcome.cause];
    return kind ? [{ kind, detail: outcome.detail, turn: index + 1 }] : [];
  });
}
