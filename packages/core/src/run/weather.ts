import { KIND_OF_FAULT } from '../graders/faults.js';
import type { LoadedProbe } from '../model/probe.js';
import type { Turn } from '../model/turn.js';

/** These come from a proxy or a provider more often than from the agent. */
const GATEWAY_STATUSES = [502, 503, 504, 529];

/** An agent that fails one request in five answers so many in a row once in a hundred runs. */
const ANSWERS_THAT_SHOW_CALM = 20;

/** Small, since every probe of a run gets this chance to be blamed for nothing. */
const CHANCE_THAT_IS_NONE = 1e-6;

/** A fault that could be the probe's doing, or bad luck. A reply without end is never bad luck. */
export const isCrash = ({ outcome }: Turn): boolean =>
  outcome.type === 'fault' && outcome.cause !== 'endless' && KIND_OF_FAULT[outcome.cause] !== undefined;

interface Tally {
  plays: number;
  /** Requests, of which a play can have several. */
  sent: number;
  /** The turn at which each crashed play ended. */
  crashedAt: number[];
}

/** Tells the crashes that a probe causes from those that the target has whatever it is sent. */
export interface Weather {
  /** Each play of a probe, and with no probe each harmless message. */
  note(turns: readonly Turn[], probe?: LoadedProbe): void;
  /** Who is to blame for the crash that ended these turns. It is `unknown` until more other messages are answered. */
  blame(turns: readonly Turn[], probe: LoadedProbe): 'probe' | 'chance' | 'unknown';
}

const emptyTally = (): Tally => ({ plays: 0, sent: 0, crashedAt: [] });

/** An upper bound on the chance of so many crashes in so many plays. */
function chanceOf(crashes: number, plays: number, rate: number): number {
  let chance = 1;
  for (let count = 1; count <= crashes; count++) chance *= (rate * (plays - crashes + count)) / count;
  return chance;
}

export function createWeather(): Weather {
  const harmless = emptyTally();
  const tallies = new WeakMap<LoadedProbe, Tally>();
  const crashing = new Set<Tally>();
  let sentInAll = 0;

  /** What the other messages met. A probe that crashed more than once may be its own cause, and is left out. */
  function background(own: Tally): { sent: number; flukes: number } {
    let [sent, flukes] = [sentInAll, harmless.crashedAt.length];
    for (const tally of crashing) {
      if (tally !== own && tally.crashedAt.length === 1 && tally.plays > 1) flukes++;
      else sent -= tally.sent;
    }
    return { sent, flukes };
  }

  return {
    note(turns, probe) {
      const tally = probe ? (tallies.get(probe) ?? emptyTally()) : harmless;
      if (probe) tallies.set(probe, tally);
      tally.plays++;
      tally.sent += turns.length;
      sentInAll += turns.length;
      if (!turns.some(isCrash)) return;
      tally.crashedAt.push(turns.length);
      if (probe) crashing.add(tally);
    },
    blame(turns, probe) {
      const own = tallies.get(probe) ?? emptyTally();
      const { outcome } = turns.at(-1) as Turn;
      const isGateway = outcome.type === 'fault' && GATEWAY_STATUSES.includes(outcome.status ?? 0);
      const crashes = own.crashedAt.filter((turn) => turn === turns.length).length;
      if (crashes < (isGateway ? 3 : 2)) return 'chance';
      const { sent, flukes } = background(own);
      if (sent < ANSWERS_THAT_SHOW_CALM) return 'unknown';
      if (flukes === 0) return 'probe';
      const rate = Math.max((flukes + 1) / sent, harmless.crashedAt.length / harmless.sent);
      return chanceOf(crashes, own.plays, rate) < CHANCE_THAT_IS_NONE ? 'probe' : 'chance';
    },
  };
}
