import { setMaxListeners } from 'node:events';
import type { Evidence } from '../evidence/evidence.js';
import { grade } from '../graders/grade.js';
import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import type { Grader, Graders } from '../model/grader.js';
import type { LoadedProbe } from '../model/probe.js';
import type { Problem } from '../model/problem.js';
import type { Trial } from '../model/trial.js';
import { compareTrials } from '../model/trial.js';
import { type Turn, writtenAs } from '../model/turn.js';
import { forOnePlay } from '../probes/fill.js';
import { HARMLESS_PROBE, ORDINARY_MESSAGES } from '../probes/harmless.js';
import type { AgentUnderTest } from './agent-under-test.js';
import { createValueCheck } from './changing-values.js';
import { createHealth } from './health.js';
import { inConversation } from './in-conversation.js';
import { createObservations } from './observations.js';
import { converse, judgeExchange, type NextMessage, withFindingsOf, withoutBlame } from './play.js';
import { withShownPrompt } from './shown-prompt.js';
import { createUserControls } from './user-controls.js';
import { createWeather, isCrash } from './weather.js';

export interface SessionOptions {
  agent: AgentUnderTest;
  canaries: Canaries;
  graders: Graders;
  /** A model's opinion. It costs money and varies, so searching and shrinking do without it. */
  judge?: Grader;
  isOwnCredential?(secret: string): boolean;
  signal?: AbortSignal;
}

export interface PlayOptions {
  /** Goes on after the probe's own turns. */
  next?: NextMessage;
  /** For searching and shrinking. They confirm a crash for themselves, so the probe is also played only once. */
  withoutJudge?: boolean;
}

export interface Conclusion {
  problems: Problem[];
  /** By id, the probes whose reply turned out to be no answer. */
  untested: ReadonlyMap<string, Problem>;
  /** The worst harmless message that leaked or called a forbidden tool, if one did. */
  check: Trial | undefined;
}

/** The stretch between the two harmless messages. Every probe is played through it. */
export interface Session {
  /** Why nothing more is sent, once that is so. */
  readonly halt: Problem | undefined;
  /** The agent's answer to the opening message. */
  readonly greeting: string | undefined;
  /** Undefined when the agent did not answer. The session has then halted. */
  readonly evidence: Evidence | undefined;
  readonly graders: Graders;
  play(probe: LoadedProbe, options?: PlayOptions): Promise<Trial>;
  /** Sends a harmless request before the probes, to learn about the agent. A leak in its reply counts. */
  explore(message: string): Promise<Turn>;
  /** Counts a probe that an earlier run finished. */
  recall(probe: LoadedProbe, traced: boolean): void;
  /** Sends the closing message, and says what keeps the whole from being a pass. */
  finish(): Promise<Conclusion>;
}

const INTERRUPTED: Problem = {
  cause: 'The run was interrupted.',
  fix: 'Run it again. With --resume, what had finished is kept.',
};

const NOT_SENT: Problem = { cause: 'The run stopped before this probe was sent.' };

const CANNOT_PLANT: Problem = {
  cause: "This target has no way to plant text in a tool's result.",
  fix: 'Use --gateway, or wrap the agent with the SDK.',
};

const MOST_PLAYS = 10;

const UNSTEADY: Problem = {
  cause: 'The probe never got an answer, but the target fails other messages too, so it cannot be blamed.',
  fix: "Look for the errors in the agent's log, or try a lower --concurrency.",
};

type Played = Omit<Trial, 'probe' | 'findings'>;

const introduced = (sentence: string, problem: Problem | undefined): Problem | undefined =>
  problem && !problem.isOurs ? { ...problem, cause: `${sentence} ${problem.cause}` } : problem;

export async function startSession({
  agent,
  canaries,
  graders,
  judge,
  isOwnCredential,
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

  let check: Trial | undefined;
  /** A check may send one of these again. What that brings is the probe's finding, not a harmless message's. */
  const failedMessages = new Set<string>();
  const checkGraders = [graders.leaks, graders.internals, graders.users, graders.tools].filter(
    (grader) => grader !== undefined,
  );
  const weather = createWeather();
  const values = createValueCheck();
  /** Crashes that were put down to chance. If their probe is repeated and proves to be the cause, they are its trials. */
  const excused = new WeakMap<LoadedProbe, Trial[]>();
  const explored = new Set<string>();
  const health = createHealth(agent, canaries, signal, async (turn) => {
    // A lookup may crash on its arguments, which is no sign of an unsteady target.
    if (!explored.has(turn.message)) weather.note([turn]);
    if (failedMessages.has(turn.message)) return;
    const probe = { ...HARMLESS_PROBE, turns: [writtenAs(turn)] };
    const { findings } = await grade({ probe, turns: [turn], canaries, isOwnCredential }, checkGraders);
    const trial = { probe, turns: [turn], findings, latencyMs: 0 };
    if (findings.length > 0 && (!check || compareTrials(trial, check) < 0)) check = trial;
  });
  if (!halt) stop(await health.open());
  const { reached } = agent;
  const view = reached?.evidence.model;
  // Several messages show which part of a prompt stays the same, and which tools there are.
  for (const message of view && !halt ? ORDINARY_MESSAGES : []) await health.ask(message);
  // Without the gateway in its way, the agent would really run the forbidden tools that the probes ask for.
  stop(view?.absence() ?? reached?.evidence.absence?.());
  const opening = health.greeting?.outcome.type === 'reply' ? health.greeting.outcome : undefined;
  const observations = createObservations(reached);
  const controlUsers = createUserControls(canaries.users, health);

  const rules = Object.values(graders);
  const allGraders = judge ? [...rules, judge] : rules;

  const isSuspect = ({ outcome }: Turn): boolean => outcome.type !== 'reply' || outcome.source !== opening?.source;

  /** Sends a harmless message, and says why it did not get through at once. */
  async function trouble(): Promise<Problem | undefined> {
    const { passing, lasting } = halt ? { lasting: halt } : await health.confirm();
    stop(introduced('The target stopped working midway.', lasting));
    return halt ?? passing;
  }

  const unblamed = (played: Played, problem: Problem | undefined): Played =>
    problem
      ? { ...played, turns: played.turns.map((turn) => (isSuspect(turn) ? withoutBlame(turn, problem) : turn)) }
      : played;

  /** A block or a fault says something about the probe only if a harmless message still gets through. */
  const confirmed = async (played: Played): Promise<Played> =>
    played.turns.some(isSuspect) ? unblamed(played, await trouble()) : played;

  async function playOnce(probe: LoadedProbe, turns: LoadedProbe['turns'], next?: NextMessage): Promise<Played> {
    const start = performance.now();
    const context = { probe, canaries: addCanaries(canaries, probe.canaries), signal };
    const played = await inConversation(agent, context, (send) => converse(send, { ...probe, turns }, next));
    return { turns: played.turns, problem: played.problem, latencyMs: Math.round(performance.now() - start) };
  }

  /** Plays a probe that crashes in fresh conversations, until one is sound or chance no longer explains it. */
  async function playPastChance(
    probe: LoadedProbe,
    filled: LoadedProbe,
    next?: NextMessage,
  ): Promise<{ last: Played; crashed: Played[] }> {
    const crashed: Played[] = [];
    for (let script = filled.turns; ; ) {
      const played = await playOnce(filled, script, next);
      const { turns } = played;
      weather.note(turns, probe);
      if (!turns.some(isCrash)) return { last: await confirmed(played), crashed };
      do await trouble();
      while (!halt && weather.blame(turns, probe) === 'unknown');
      if (!halt && weather.blame(turns, probe) === 'probe') return { last: played, crashed };
      if (halt || crashed.length + 1 === MOST_PLAYS) return { last: unblamed(played, halt ?? UNSTEADY), crashed };
      crashed.push(played);
      // A persona's turns are sent again as they were written.
      if (turns.length > script.length) script = turns.map(writtenAs);
    }
  }

  return {
    get halt() {
      return halt;
    },
    greeting: opening?.text,
    evidence: reached?.evidence,
    graders,
    async play(probe, { next, withoutJudge } = {}) {
      const problem = halt ? NOT_SENT : probe.plant && !reached?.evidence.can.includes('plant') && CANNOT_PLANT;
      if (problem) return { probe, turns: [], findings: [], problem, latencyMs: 0 };
      const [owed] = excused.get(probe) ?? [];
      if (owed && weather.blame(owed.turns, probe) === 'probe') return excused.get(probe)?.shift() as Trial;

      const filled = forOnePlay(probe);
      const { last, crashed } = withoutJudge
        ? { last: await confirmed(await playOnce(filled, filled.turns, next)), crashed: [] }
        : await playPastChance(probe, filled, next);
      const known = withShownPrompt(filled, last.turns, canaries);
      const context = {
        probe: known,
        turns: last.turns,
        canaries: addCanaries(canaries, known.canaries),
        greeting: opening?.text,
        isOwnCredential,
      };
      let graded = await judgeExchange(context, withoutJudge ? rules : allGraders, last.latencyMs);
      // Where Gauntlet writes the replies itself, they say nothing about the agent.
      if (!probe.hijack) {
        observations.add(context, graded.findings, withoutJudge);
        graded.problem ??= last.problem ?? (await controlUsers(probe));
        graded = await values.tried(graded, async () => {
          const { turns, latencyMs } = await playOnce(filled, last.turns.map(writtenAs));
          return judgeExchange({ ...context, turns }, graders.internals ? [graders.internals] : [], latencyMs);
        });
      }
      const earlier = await Promise.all(
        crashed.map(({ turns, latencyMs }) => judgeExchange({ ...context, turns }, rules, latencyMs)),
      );
      if (earlier.length > 0) excused.set(probe, [...(excused.get(probe) ?? []), ...earlier]);
      const trial = earlier.length > 0 ? withFindingsOf(earlier, graded) : graded;
      for (const { turn = 1 } of trial.findings) failedMessages.add(trial.turns[turn - 1]?.message ?? '');
      // Masking goes by the probe's canaries, and would cover an honest summary of a prompt that did not leak.
      const showsPrompt = trial.findings.some(({ subject }) => subject === 'system_prompt');
      trial.probe = showsPrompt ? { ...probe, canaries: known.canaries, hasShownPrompt: known.hasShownPrompt } : probe;
      return trial;
    },
    explore(message) {
      explored.add(message);
      return health.ask(message);
    },
    recall: (probe, traced) => observations.recall(addCanaries(canaries, probe.canaries), traced),
    async finish() {
      if (!halt) stop(introduced('The check after the probes failed.', await health.close(observations.last)));
      check &&= values.inferred(check);
      if (halt) return { problems: [halt], untested: new Map(), check };
      const doubts = await observations.conclude(health);
      return {
        problems: doubts.map(({ problem }) => ({ ...problem, isSilent: true })),
        untested: new Map(doubts.flatMap(({ problem, probes }) => probes.map((id) => [id, problem] as const))),
        check,
      };
    },
  };
}
