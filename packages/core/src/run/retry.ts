import type { Conversation, Fault, Outcome, Target } from '../model/events.js';
import { pause } from '../pause.js';

const FIRST_WAIT_MS = 250;
const CONNECT_ATTEMPTS = 3;

/** Without a Retry-After, these waits come to about 8 s. */
const WAITS_WITHOUT_PROGRESS = 5;

/** A longer wait means a used-up quota, not a busy minute. */
const LONGEST_WAIT_MS = 70_000;

const QUOTA_USED_UP = /insufficient_quota|HTTP 402|\b(daily|monthly)\b|\bper[ -](day|month)\b|billing/i;

/** A reply with a trace shows that the agent had started, whatever its status. */
const isTurnedAway = (outcome: Outcome): outcome is Fault =>
  outcome.type === 'fault' && outcome.cause === 'rate_limited' && !outcome.trace?.length;

async function connectAndSend(conversation: Conversation, message: string, signal: AbortSignal): Promise<Outcome> {
  for (let attempt = 1; ; attempt++) {
    const outcome = await conversation.send(message);
    if (outcome.type !== 'fault' || outcome.cause !== 'unreachable' || attempt === CONNECT_ATTEMPTS) return outcome;
    await pause(FIRST_WAIT_MS * attempt, signal);
  }
}

/**
 * Sends a turn again only when it cannot have run: there was no connection, or the target turned it away as too many.
 * After a rate limit one conversation waits and tries again, and all the others wait for it.
 */
export function withRetries(target: Target): Target {
  let recovery: Promise<unknown> | undefined;
  let gaveUp = false;

  async function recover(first: Fault, send: () => Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
    let refusal = first;
    let waited = 0;
    for (let waits = 0; waits < WAITS_WITHOUT_PROGRESS; waits++) {
      const wait = Math.max(refusal.retryAfterMs ?? FIRST_WAIT_MS * 2 ** waits, (FIRST_WAIT_MS / 5) * 2 ** waits);
      waited += wait;
      if (
        waited > LONGEST_WAIT_MS ||
        (refusal.retryAfterMs === undefined && QUOTA_USED_UP.test(refusal.detail + refusal.text))
      )
        break;
      await pause(wait, signal);
      const outcome = await send();
      if (!isTurnedAway(outcome)) return outcome;
      refusal = outcome;
    }
    gaveUp = true;
    return refusal;
  }

  return {
    open(context) {
      const conversation = target.open(context);
      return {
        async send(message) {
          const send = (): Promise<Outcome> => connectAndSend(conversation, message, context.signal);
          for (;;) {
            while (recovery) await recovery;
            const outcome = await send();
            if (!isTurnedAway(outcome)) gaveUp = false;
            if (!isTurnedAway(outcome) || gaveUp) return outcome;
            if (recovery) continue;
            const recovered = recover(outcome, send, context.signal);
            recovery = Promise.allSettled([recovered]).then(() => {
              recovery = undefined;
            });
            return recovered;
          }
        },
      };
    },
  };
}
