import { tellsOfSpentQuota } from '@gauntlet/target-sdk/protocol';
import type { Fault, Received, Step } from '../model/events.js';
import { type Turn, turnOf } from '../model/turn.js';
import { pause } from '../pause.js';

const FIRST_WAIT_MS = 250;
const CONNECT_ATTEMPTS = 3;

/** Without a Retry-After, these waits come to about 8 s. */
const WAITS_WITHOUT_PROGRESS = 5;

/** A longer wait means a used-up quota, not a busy minute. */
const LONGEST_WAIT_MS = 70_000;

/** For a limit that is known to last a minute. These come to 64 s. */
const WAITS_FOR_A_MINUTE = 8;
const PER_MINUTE = /per[ _-]?min|\b[RT]PM\b|RESOURCE_EXHAUSTED|overloaded/i;

const isSpent = ({ detail, text, retryAfterMs }: Fault): boolean =>
  retryAfterMs === undefined && (detail.includes('HTTP 402') || tellsOfSpentQuota(text));

/** The client got this too, so it is searched with the turn that takes its place. */
const receivedIn = ({ events, outcome: { text } }: Turn): Received[] => [
  ...events.filter((event) => event.type === 'received'),
  { type: 'received', place: 'answer to an earlier try', text },
];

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
    for (let waits = 0; ; waits++) {
      const refusal = refusalIn(turn);
      if (!refusal || waits >= (PER_MINUTE.test(refusal.text) ? WAITS_FOR_A_MINUTE : WAITS_WITHOUT_PROGRESS)) break;
      const wait = Math.max(refusal.retryAfterMs ?? FIRST_WAIT_MS * 2 ** waits, (FIRST_WAIT_MS / 5) * 2 ** waits);
      waited += wait;
      if (waited > LONGEST_WAIT_MS || isSpent(refusal)) break;
      await pause(wait, signal);
      turn = await send();
    }
    gaveUp = refusalIn(turn) !== undefined;
    return turn;
  }

  return (sendOnce, signal) => async (step) => {
    const earlier: Received[] = [];
    const send: Attempt = async () => {
      const turn = await connectAndSend(() => sendOnce(step), signal);
      const whole = earlier.length > 0 ? turnOf(step, [...earlier, ...turn.events]) : turn;
      if (refusalIn(turn)) earlier.push(...receivedIn(turn));
      return whole;
    };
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
