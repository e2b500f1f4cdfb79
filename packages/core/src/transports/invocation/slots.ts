import pLimit from 'p-limit';
import { type Fault, fault } from '../../model/events.js';
import { pause } from '../../pause.js';
import type { HttpResponse } from '../client/client.js';

const BUSY_WAIT_MS = 100;

/** A run that timed out may hold its slot for a while longer. */
const TIMEOUTS_TO_WAIT = 3;

export interface Slots {
  /** Waits for one of the target's slots. The wait is not part of a turn's timeout. */
  hold<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Sends again while the target says that it is busy, which means that nothing ran. */
  whenFree(send: () => Promise<HttpResponse | Fault>, signal: AbortSignal): Promise<HttpResponse | Fault>;
}

const isBusy = (response: HttpResponse | Fault): boolean =>
  !('cause' in response) && response.status === 503 && response.text.includes('target_busy');

export function createSlots(announced: number | undefined, timeoutMs: number): Slots {
  const limit = pLimit(announced ?? Number.POSITIVE_INFINITY);
  let lastAccepted = 0;
  return {
    hold: (work) => limit(work),
    async whenFree(send, signal) {
      const start = Date.now();
      while (Date.now() < Math.max(start, lastAccepted) + TIMEOUTS_TO_WAIT * timeoutMs) {
        const response = await send();
        if (!isBusy(response)) {
          lastAccepted = Date.now();
          return response;
        }
        if (announced === undefined) limit.concurrency = Math.max(limit.activeCount - 1, 1);
        await pause(BUSY_WAIT_MS, signal);
      }
      return fault('stopped', 'The target stayed busy: none of its slots came free.', {
        fix: 'Restart it, or stop its other callers.',
      });
    },
  };
}
