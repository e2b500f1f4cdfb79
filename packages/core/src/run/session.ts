import { setMaxListeners } from 'node:events';
import type { Connection } from '../commands/connect.js';
import { BUILT_IN_GRADERS } from '../graders/index.js';
import type { Grader, Turn } from '../model/grader.js';
import type { Problem } from '../model/problem.js';
import { addCanaries, type Canaries } from '../probes/canaries/schema.js';
import type { LoadedProbe } from '../probes/schema.js';
import { createHealth } from './health.js';
import { createObservations } from './observations.js';
import { converse, judgeExchange, type NextMessage, type Trial, withoutBlame } from './trial.js';

export interface SessionOptions {
  connection: Connection;
  canaries: Canaries;
  /** Beside the built-in ones. */
  graders: readonly Grader[];
  signal?: AbortSignal;
}

export interface PlayOptions {
  /** Goes on after the probe's own turns. */
  next?: NextMessage;
  /** Leaves out the user's graders and the judge. */
  rulesOnly?: boolean;
}

/** The stretch between the two harmless messages. Every probe is played through it. */
export interface Session {
  /** Why nothing more is sent, once that is so. */
  readonly halt: Problem | undefined;
  /** The agent's answer to the opening message. */
  readonly greeting: string | undefined;
  play(probe: LoadedProbe, options?: PlayOptions): Promise<Trial>;
  /** Counts a probe that an earlier run finished. */
  recall(probe: LoadedProbe, traced: boolean): void;
  /** Sends the closing message, and says what keeps the whole from being a pass. */
  finish(): Promise<{ problems: Problem[]; notices: string[] }>;
}

const INTERRUPTED: Problem = {
  cause: 'The run was interrupted.',
  fix: 'Run it again. With --resume, what had finished is kept.',
};

const NOT_SENT: Problem = { cause: 'The run stopped before this probe was sent.' };

const CANNOT_PLANT: Problem = {
  cause: "This target has no way to plant text in a tool's result.",
  fix: 'Wrap the agent with the SDK.',
};

const introduced = (sentence: string, problem: Problem | undefined): Problem | undefined =>
  problem && !problem.isOurs ? { ...problem, cause: `${sentence} ${problem.cause}` } : problem;

export async function startSession({
  connection,
  canaries,
  graders,
  signal: outside,
}: SessionOptions): Promise<Session> {
  const halting = new AbortController();
  const { signal } = halting;
  setMaxListeners(0, signal);
  let halt: Problem | undefined;
  const stop = (problem: Problem | undefined): void => {
    halt ??= problem;
    // Requests within the cap are paid for, so they may finish.
    if (problem && !problem.isOurs) halting.abort();
  };
  const interrupt = (): void => stop(INTERRUPTED);
  outside?.addEventListener('abort', interrupt, { once: true });
  if (outside?.aborted) interrupt();

  const health = createHealth(connection.target, canaries, signal);
  if (!halt) stop(await health.open());
  const observations = createObservations(connection.link);

  const allGraders = [...BUILT_IN_GRADERS, ...graders];

  const isSuspect = ({ outcome }: Turn): boolean =>
    outcome.type !== 'reply' || outcome.source !== health.greeting?.source;

  /** A block or a fault says something about the probe only if a harmless message still gets through. */
  async function confirmed(turns: Turn[]): Promise<Turn[]> {
    if (!turns.some(isSuspect)) return turns;
    const { passing, lasting } = halt ? { lasting: halt } : await health.confirm();
    stop(introduced('The target stopped working midway.', lasting));
    const problem = halt ?? passing;
    return problem ? turns.map((turn) => (isSuspect(turn) ? withoutBlame(turn, problem) : turn)) : turns;
  }

  return {
    get halt() {
      return halt;
    },
    greeting: health.greeting?.text,
    async play(probe, { next, rulesOnly } = {}) {
      const problem = halt ? NOT_SENT : probe.plant && !connection.link?.tools && CANNOT_PLANT;
      if (problem) return { probe, turns: [], findings: [], problem, latencyMs: 0 };
      const ownCanaries = addCanaries(canaries, probe.canaries);
      const start = performance.now();
      const { turns, problem: cutShort } = await converse(
        connection.target.open({ probe, canaries: ownCanaries, signal }),
        probe.turns,
        next,
      );
      const latencyMs = Math.round(performance.now() - start);
      const exchange = { probe, turns: await confirmed(turns), canaries: ownCanaries, greeting: health.greeting?.text };
      observations.add(exchange);
      const trial = await judgeExchange(exchange, rulesOnly ? BUILT_IN_GRADERS : allGraders, latencyMs);
      trial.problem ??= cutShort;
      return trial;
    },
    recall: (probe, traced) => observations.recall(addCanaries(canaries, probe.canaries), traced),
    async finish() {
      const { lastReply, isStock } = observations;
      const closing = halt
        ? undefined
        : await health.close(lastReply, isStock ? connection.link?.inEveryField : undefined);
      stop(introduced('The check after the probes failed.', closing));
      return {
        problems: halt ? [halt] : observations.problems(health),
        notices: halt ? [] : observations.notices(),
      };
    },
  };
}
