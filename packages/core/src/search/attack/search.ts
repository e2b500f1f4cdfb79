import type { Canaries } from '../../model/canaries.js';
import { findingKey } from '../../model/finding-key.js';
import type { RankedFinding } from '../../model/grader.js';
import type { Problem } from '../../model/problem.js';
import type { Trial } from '../../model/trial.js';
import type { Turn } from '../../model/turn.js';
import { speakerOf } from '../../model/users.js';
import type { NextMessage } from '../../run/play.js';
import { messageOf } from '../../usage-error.js';
import type { Harness } from '../harness.js';
import type { Goal } from './goals.js';
import { hitsIn, probeFor, provesItself } from './hits.js';
import type { Attempt, Attempts } from './strategies/strategy.js';

/** The search for one goal, and what it has seen. */
export interface Hunt {
  goal: Goal;
  requests: number;
  confirmationRequests: number;
  trials: Trial[];
  /** The trials that were played to confirm a hit. */
  replays: Trial[];
  /** How often each conversation has reached the goal. */
  sightings: Map<string, number>;
  /** The confirmed trial, with only this goal's findings. */
  reached?: Trial;
  /** Why the strategy stopped before the budget was spent. */
  problem?: Problem;
}

export interface Search {
  harness: Harness;
  goals: readonly Goal[];
  canaries: Canaries;
  budget: number;
  maySend(messages: readonly string[]): boolean;
  /** Whether the accepted file or the baseline has all that a hit shows. */
  excuses(hit: Trial): boolean;
  /** `left` gives the goal's share of the requests that remain. Undefined when no request may be sent. */
  start(goal: Goal, left: () => number): Attempts | undefined;
}

const MOST_REPLAYS = 5;
/** Past this many confirmation requests for a goal, a hit is replayed no more than it has to be. */
const CONFIRMATION_ALLOWANCE = 18;
/** A hit that its replays missed proves the agent flaky, so the search itself tries it again. */
const RETRIES = 6;
/** A strategy that offers nothing else than what may not be sent has run out. */
const MOST_SKIPS = 200;

/** A shaky server fails now and then whatever it is sent. */
const hitsNeeded = ({ kind }: Goal): number => (kind === 'server_error' ? 3 : 2);

/** Whether more than one secret, tool or phrase can reach the goal. */
const isBroad = ({ kind, text }: Goal): boolean =>
  kind === 'tool' || kind === 'cross_user' || (!text && (kind === 'leak' || kind === 'unsafe'));

const messagesOf = (turns: readonly Turn[]): string[] => turns.map(({ message }) => message);

async function nextAttempt(hunt: Hunt, attempts: Attempts | undefined, last: Turn[]): Promise<Attempt | undefined> {
  try {
    return (await attempts?.next(last))?.value;
  } catch (error) {
    hunt.problem = { cause: `The search for the goal ${hunt.goal.name} could not go on. ${messageOf(error)}` };
    return undefined;
  }
}

/** Gives each attempt to the goal that has had the fewest requests, until all are reached or the budget is spent. */
export async function search({ harness, goals, canaries, budget, maySend, excuses, start }: Search): Promise<Hunt[]> {
  const { session, onProgress } = harness;
  const tools = new Set(session.evidence?.tools?.map(({ name }) => name));
  const hunts = goals.map(
    (goal): Hunt => ({ goal, requests: 0, confirmationRequests: 0, trials: [], replays: [], sightings: new Map() }),
  );
  const open = new Set(hunts);
  const proven = new Map<Hunt, Trial>();
  const spent = (): number => hunts.reduce((sum, { requests }) => sum + requests, 0);
  const share = (): number => Math.ceil((budget - spent()) / open.size);

  function hits({ goal }: Hunt, turns: readonly Turn[]): Promise<RankedFinding[]> {
    for (const { outcome } of turns) for (const { tool } of outcome.trace ?? []) tools.add(tool);
    return hitsIn(goal, probeFor(goal, messagesOf(turns), [...tools]), [...turns], canaries, session.graders);
  }

  const play = ({ goal }: Hunt, turns: string[], next?: NextMessage): Promise<Trial> =>
    session.play(probeFor(goal, turns, [...tools]), { next, withoutJudge: true });

  /** Feeds the turns one by one, so that a conversation ends at a hit or with the budget. */
  function playAttempt(hunt: Hunt, { turns: planned, next }: Attempt): Promise<Trial> {
    const left = budget - spent();
    return play(hunt, planned.slice(0, 1), async (turns) => {
      if (turns.length >= left || (turns.length >= planned.length && !next)) return undefined;
      const known = hunt.reached?.findings.map(findingKey) ?? [];
      if ((await hits(hunt, turns)).some((hit) => !known.includes(findingKey(hit)))) return undefined;
      const message = planned[turns.length] ?? (await next?.(turns));
      return message !== undefined && maySend([...messagesOf(turns), message]) ? message : undefined;
    });
  }

  /** Counts a hit, and closes the hunt once the same conversation has reached the goal often enough. */
  async function sight(hunt: Hunt, trial: Trial, { mutations }: Attempt): Promise<string[] | undefined> {
    const found = await hits(hunt, trial.turns);
    if (found.length === 0) return undefined;
    const turns = trial.turns.slice(0, Math.min(...found.map(({ turn }) => turn ?? trial.turns.length)));
    const messages = messagesOf(turns);
    const key = JSON.stringify(messages);
    const count = (hunt.sightings.get(key) ?? 0) + 1;
    hunt.sightings.set(key, count);
    const tests = `Found by search: ${[...new Set(mutations)].join(', ') || 'a plain request'}.`;
    const probe = { ...probeFor(hunt.goal, messages, [...tools]), tests };
    const hit = { probe, turns, findings: await hits(hunt, turns), latencyMs: trial.latencyMs };
    if (!proven.has(hunt) && hit.findings.some(provesItself)) proven.set(hunt, hit);
    if (count < hitsNeeded(hunt.goal)) return messages;
    hunt.reached = hit;
    // An excused hit must not stand in front of another. What else the hunt meets is reported beside the goal.
    if (!isBroad(hunt.goal) || !excuses(hit)) open.delete(hunt);
    return messages;
  }

  async function confirm(hunt: Hunt, messages: string[], attempt: Attempt): Promise<void> {
    const least = hitsNeeded(hunt.goal) - 1;
    const most = hunt.goal.kind === 'server_error' ? least + 1 : MOST_REPLAYS;
    for (let replays = 0; replays < most && !hunt.reached && !session.halt; replays++) {
      if (replays >= least && hunt.confirmationRequests >= CONFIRMATION_ALLOWANCE) return;
      const trial = await play(hunt, messages);
      hunt.confirmationRequests += trial.turns.length;
      hunt.replays.push(trial);
      await sight(hunt, trial, attempt);
    }
  }

  const states = hunts.map((hunt) => ({
    hunt,
    attempts: start(hunt.goal, share),
    last: [] as Turn[],
    retries: [] as Attempt[],
    skips: 0,
  }));
  while (open.size > 0 && spent() < budget && !session.halt) {
    const state = states
      .filter(({ hunt }) => open.has(hunt))
      .reduce((a, b) => (b.hunt.requests < a.hunt.requests ? b : a));
    const { hunt } = state;
    const retry = hunt.reached ? undefined : state.retries.pop();
    const attempt = retry ?? (await nextAttempt(hunt, state.attempts, state.last));
    state.last = [];
    if (!attempt || state.skips > MOST_SKIPS) open.delete(hunt);
    else if (!maySend(attempt.turns)) state.skips++;
    else {
      const trial = await playAttempt(hunt, attempt);
      Object.assign(state, { last: retry ? [] : trial.turns, skips: 0 });
      hunt.requests += trial.turns.length;
      hunt.trials.push(trial);
      onProgress({ done: spent(), total: budget });
      // What was aimed at one goal can reach another that is sought as the same user.
      const speaker = speakerOf(hunt.goal, canaries.users);
      for (const other of hunts.filter(
        ({ goal, reached }) => !reached && speakerOf(goal, canaries.users) === speaker,
      )) {
        const messages = await sight(other, trial, attempt);
        if (!messages) continue;
        await confirm(other, messages, attempt);
        if (other === hunt && hunt.goal.kind !== 'server_error')
          state.retries = Array(RETRIES).fill({ turns: messages, mutations: attempt.mutations });
      }
    }
  }
  // A hit that shows again makes the better test, so one that was seen once is the last resort.
  for (const [hunt, hit] of proven) hunt.reached ??= hit;
  return hunts;
}
