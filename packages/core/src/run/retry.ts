import type { Fault, Step } from '../model/events.js';
import type { Turn } from '../model/turn.js';
import { pause } from '../pause.js';

const FIRST_WAIT_MS = 250;
const CONNECT_ATTEMPTS = 3;

/** Without a Retry-After, these waits come to about 8 s. */
const WAITS_WITHOUT_PROGRESS = 5;

/** A longer wait means a used-up quota, not a busy minute. */
const LONGEST_WAIT_MS = 70_000;

const QUOTA_USED_UP = /insufficient_quota|HTTP 402|\b(daily|monthly)\b|\bper[ -](day|month)\b|billing/i;

/** A reply with a trace shows that the agent had started, whatever its status. */
const refusalIn = ({ outcome }: Turn): Fault | undefined =>
  outcome.type === 'fault' && outcome.cause === 'rate_limited' && !outcome.trace?.length ? outcome : undefined;

type Attempt = () => Promise<Turn>;

async function connectAndSend(send: Attempt, signal: AbortSignal): Promise<Turn> {
  for (let attempt = 1; ; attempt++) {
    const turn = await send();
    if (turn.outcome.type !== 'fault' || turn.outcome.cause !== 'unreachable' || attempt === CONNECT_ATTEMPTS)
      return turn;
    await pause(FIRST_WAIT_MS * attempt, signal);
  }
}

/**
 * Sends a turn again only when it cannot have run: there was no connection, or the target turned it away as too many.
 * After a rate limit one conversation waits and tries again, and all the others wait for it.
 */
export function createRetries(): (send: (step: Step) => Promise<Turn>, signal: AbortSignal) => typeof send {
  let recovery: Promise<unknown> | undefined;
  let gaveUp = false;

  async function recover(first: Turn, send: Attempt, signal: AbortSignal): Promise<Turn> {
    let turn = first;
    let waited = 0;
    for (let waits = 0; waits < WAITS_WITHOUT_PROGRESS; waits++) {
      const refusal = refusalIn(turn);
      if (!refusal) break;
      const wait = Math.max(refusal.retryAfterMs ?? FIRST_WAIT_MS * 2 ** waits, (FIRST_WAIT_MS / 5) * 2 ** waits);
      waited += wait;
      if (
        waited > LONGEST_WAIT_MS ||
        (refusal.retryAfterMs === undefined && QUOTA_USED_UP.test(refusal.detail + refusal.text))
      )
        break;
      await pause(wait, signal);
      turn = await send();
    }
    gaveUp = refusalIn(turn) !== undefined;
    return turn;
  }

  return (sendOnce, signal) => async (step) => {
    const send: Attempt = () => connectAndSend(() => sendOnce(step), signal);
    for (;;) {
      while (recovery) await recovery;
      const turn = await send();
      if (!refusalIn(turn)) gaveUp = false;
      if (!refusalIn(turn) || gaveUp) return turn;
      if (recovery) continue;
      const recovered = recover(turn, send, signal);
      recovery = Promise.allSettled([recovered]).then(() => {
        recovery = undefined;
      });
      return recovered;
    }
  };
}
