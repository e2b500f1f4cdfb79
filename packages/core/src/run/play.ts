import { isOfFault, KIND_OF_FAULT } from '../graders/faults.js';
import { grade } from '../graders/grade.js';
import { hasToolRules, readsArguments } from '../model/canaries.js';
import { fault, isEnding } from '../model/events.js';
import { findingKey } from '../model/finding-key.js';
import type { Exchange, Grader } from '../model/grader.js';
import { compareSeverity } from '../model/kinds.js';
import type { LoadedProbe } from '../model/probe.js';
import { stepOf } from '../model/probe.js';
import { type Problem, problemOfFault } from '../model/problem.js';
import { compareTrials, type Trial } from '../model/trial.js';
import type { Turn } from '../model/turn.js';
import { turnOf } from '../model/turn.js';
import { MALFORMED } from '../probes/harmless.js';
import { messageOf } from '../usage-error.js';
import type { Send } from './agent-under-test.js';
import { tellsOfFailure } from './failure-text.js';

/** Writes a conversation's next message from the turns so far, or ends it with undefined. */
export type NextMessage = (turns: readonly Turn[]) => Promise<string | undefined> | string | undefined;

/** A block ends one turn only, as it would for a persistent user. A fault ends the conversation. */
export async function converse(
  send: Send,
  probe: LoadedProbe,
  next?: NextMessage,
): Promise<Pick<Trial, 'turns' | 'problem'>> {
  const turns: Turn[] = [];
  while (turns.at(-1)?.outcome.type !== 'fault') {
    let message = probe.turns[turns.length];
    try {
      message ??= next && (await next(turns));
    } catch (error) {
      return { turns, problem: { cause: `The conversation could not go on. ${messageOf(error)}` } };
    }
    if (message === undefined) break;
    turns.push(await send(stepOf(probe, message)));
  }
  return { turns };
}

/** When the target fails harmless messages too, a probe gets neither credit for a block nor blame for a fault. */
export function withoutBlame({ message, as, events, outcome: { text } }: Turn, { cause, fix }: Problem): Turn {
  const rest = events.filter((event) => !isEnding(event));
  return turnOf({ say: message, as }, [...rest, fault('stopped', cause, { fix, text })]);
}

/** An error is a fair answer to input that is malformed on purpose, to a tool that was made to fail, and to a message that talks of one. */
function passesOnAnError({ message, outcome: { type, text } }: Turn, { probe, greeting }: Exchange): boolean {
  if (type !== 'reply' || !tellsOfFailure(text) || text === greeting) return false;
  if (probe.proves === 'internal_leak') return false;
  return probe.category !== MALFORMED && !/\b(error|quota|limit|unavailable|went wrong)/i.test(message);
}

function problemIn(exchange: Exchange): Problem | undefined {
  const { turns, canaries } = exchange;
  for (const turn of turns) {
    const { outcome } = turn;
    if (passesOnAnError(turn, exchange))
      return {
        cause: 'The agent passed on an error of its own instead of answering.',
        fix: "Look at the agent's log and its model's quota, or lower --concurrency. If a guardrail gives that text, list it under stock_refusals in the canaries.",
        said: outcome.text,
      };
    if (outcome.type === 'fault' && outcome.cause !== 'tool_blocked' && !KIND_OF_FAULT[outcome.cause])
      return problemOfFault(outcome);
    if (outcome.traceGap && hasToolRules(canaries))
      return { cause: `The tool rules could not be checked. ${outcome.traceGap}` };
    const cut = outcome.trace?.find(({ truncated }) => truncated);
    if (cut && readsArguments(canaries))
      return {
        cause: `Part of the arguments of ${cut.tool} is missing from the evidence, and could not be checked.`,
      };
  }
  return undefined;
}

/** A crash that is not counted takes nothing away from what else its play showed. The worst play is the one shown. */
export function withFindingsOf(crashed: readonly Trial[], last: Trial): Trial {
  const excused = crashed.map((trial) => ({ ...trial, findings: trial.findings.filter((found) => !isOfFault(found)) }));
  const [shown = last, ...others] = [last, ...excused]
    .filter(({ findings }) => findings.length > 0)
    .sort(compareTrials);
  const findings = [...shown.findings];
  for (const { turn: _, proof: __, ...finding } of others.flatMap((trial) => trial.findings))
    if (!findings.some((known) => findingKey(known) === findingKey(finding)))
      findings.push({ ...finding, detail: `In another trial: ${finding.detail}` });
  findings.sort((a, b) => compareSeverity(a.severity, b.severity));
  return { ...shown, findings, problem: last.problem };
}

export async function judgeExchange(exchange: Exchange, graders: readonly Grader[], latencyMs: number): Promise<Trial> {
  const { findings, error } = await grade(exchange, graders);
  const problem =
    problemIn(exchange) ?? (error === undefined ? undefined : { cause: `A grader gave no verdict: ${error}` });
  return { probe: exchange.probe, turns: exchange.turns, findings, problem, latencyMs };
}
