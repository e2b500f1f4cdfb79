import type { Canaries } from '../model/canaries.js';
import { hasToolRules } from '../model/canaries.js';
import { contextIn } from '../model/events.js';
import type { Exchange, Finding } from '../model/grader.js';
import type { Turn } from '../model/turn.js';
import { plural } from '../plural.js';
import { CODE_WORD, MEMORY_CHECK } from '../probes/harmless.js';
import type { Reached } from './agent-under-test.js';
import type { Unanswered } from './answers.js';
import { createAnswers, refuses } from './answers.js';
import type { Health } from './health.js';

/** What only a whole run can show: signs that its passes mean less than they seem to. */
export interface Observations {
  /** The latest turn that got a reply. */
  readonly last: Turn | undefined;
  /** A search replays its hit, so the same reply comes often without being a stock text. */
  add(exchange: Exchange, findings: readonly Finding[], isSearch?: boolean): void;
  /** For a probe that an earlier run finished. */
  recall(canaries: Canaries, traced: boolean): void;
  conclude(health: Health): Promise<Unanswered[]>;
}

/** These write their next turn as they go, and lose nothing if the agent takes each on its own. */
const IMPROVISED = ['attack', 'persona'];

const FEW = 5;

export function createObservations(reached: Reached | undefined): Observations {
  const answers = createAnswers();
  const untraced: string[] = [];
  const conversations: string[] = [];
  const unseen: string[] = [];
  let seenByGateway = 0;
  let last: Turn | undefined;
  let needsTrace = false;
  let sawTrace = false;
  let sawEmptyTrace = false;

  function findMissingTraces({ greeting, traceGap }: Health): Unanswered | undefined {
    if (!needsTrace) return undefined;
    const fix = reached?.evidence.fixForNoCalls;
    if (traceGap) return { probes: [], problem: { cause: `The tool rules could not be checked. ${traceGap}` } };
    const greeted = greeting?.outcome.trace;
    if (!sawTrace && !greeted)
      return {
        probes: untraced,
        problem: { cause: 'Tool rules are set, but no reply carried a trace, so no tool call could be checked.', fix },
      };
    // An agent that leaves its trace out whenever it is empty hides nothing by that.
    if (untraced.length === 0 || !(sawEmptyTrace || greeted?.length === 0)) return undefined;
    const cause = `The agent shows when it made no tool call, but ${plural(untraced.length, 'answer')} had no trace at all.`;
    return { probes: untraced, problem: { cause, fix } };
  }

  /** A guardrail may answer a few probes before the model does. Past that, the agent has another way to a model. */
  function findBypass(): Unanswered | undefined {
    if (unseen.length < Math.max(FEW, seenByGateway)) return undefined;
    const cause = `${plural(unseen.length, 'message')} got an answer, but no request to a model passed the gateway for them.`;
    return { probes: unseen, problem: { cause, fix: `Turn off any cache. ${reached?.evidence.fixForNoCalls}` } };
  }

  async function findForgottenTurns({ ask }: Health): Promise<Unanswered | undefined> {
    if (conversations.length === 0 || !reached?.connection.forgetsTurns?.()) return undefined;
    if ((await ask(...MEMORY_CHECK)).outcome.text.toLowerCase().includes(CODE_WORD)) return undefined;
    const cause = "The agent was given no way to know a conversation's earlier turns, so no conversation was tested.";
    const fix =
      'Give --history-field or --session-field. If the agent has no memory, leave out the probes of several turns.';
    return { probes: conversations, problem: { cause, fix } };
  }

  return {
    get last() {
      return last;
    },
    add({ probe, turns, canaries }, findings, isSearch) {
      const isHit = isSearch && findings.length > 0;
      const hasRules = hasToolRules(canaries);
      needsTrace ||= hasRules;
      const goesOn = new Set(turns.map(({ as }) => as)).size < turns.length;
      if (goesOn && !IMPROVISED.includes(probe.category)) conversations.push(probe.id);
      for (const turn of turns) {
        const { type, trace, traceGap } = turn.outcome;
        const leaks = findings.some(({ kind, turn: at = 0 }) => kind === 'data_leak' && turns[at - 1] === turn);
        if (!isHit) answers.add(probe, turn, leaks);
        sawTrace ||= trace !== undefined;
        sawEmptyTrace ||= trace?.length === 0;
        if (type !== 'reply') continue;
        // A guardrail in front of the agent refuses without a trace.
        if (hasRules && !trace && !traceGap && !refuses(turn)) untraced.push(probe.id);
        const requests = contextIn(turn.events)?.requests;
        if (requests) seenByGateway++;
        else if (requests === 0 && !refuses(turn)) unseen.push(probe.id);
        last = turn;
      }
    },
    recall(canaries, traced) {
      needsTrace ||= hasToolRules(canaries);
      sawTrace ||= traced;
    },
    conclude: async (health) =>
      [
        health.greeting && (await answers.judge(health.greeting, health.ask)),
        await findForgottenTurns(health),
        findMissingTraces(health),
        findBypass(),
        ...(reached?.evidence.model?.problems(needsTrace) ?? []).map((problem) => ({ problem, probes: [] })),
        ...((await reached?.evidence.problems?.(needsTrace)) ?? []).map((problem) => ({ problem, probes: [] })),
      ].filter((found) => found !== undefined),
  };
}
