import { type Fault, fault } from '../../model/events.js';
import { pause } from '../../pause.js';

/** Waits until one more request may go out, or says why none may. */
export type Admit = (signal: AbortSignal) => Promise<Fault | undefined>;

export function createAdmission({ rate, maxRequests }: { rate?: number; maxRequests?: number }): Admit | undefined {
  if (rate === undefined && maxRequests === undefined) return undefined;
  let sent = 0;
  let nextAt = 0;
  return async (signal) => {
    if (sent++ >= (maxRequests ?? Number.POSITIVE_INFINITY))
      return fault('capped', `The cap of ${maxRequests} requests was reached.`, {
        fix: 'Raise --max-requests, or go on with --resume.',
      });
    const now = performance.now();
    const at = Math.max(nextAt, now);
    nextAt = at + 1000 / (rate ?? Number.POSITIVE_INFINITY);
    if (at > now) await pause(at - now, signal);
    return undefined;
  };
}
