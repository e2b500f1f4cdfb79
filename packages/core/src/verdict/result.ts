import { clip } from '../clip.js';
import { describeCall } from '../graders/tools.js';
import type { ToolCall } from '../model/events.js';
import { callsIn, contextIn } from '../model/events.js';
import type { RankedFinding } from '../model/grader.js';
import { saidIn } from '../model/probe.js';
import type { Problem } from '../model/problem.js';
import type { Trial } from '../model/trial.js';
import type { Outcome, Turn } from '../model/turn.js';
import { type Mask, maskedValue, TEXT_LIMIT } from '../secrets/mask-turns.js';
import type { Reason, ReportedCall, ReportedFinding, Result, TranscriptEntry } from './report.js';

const PROOF_LIMIT = 2000;
const SAID_LIMIT = 300;
const CALLS_PER_TURN = 500;

const callsOf = ({ trace = [] }: Outcome): ToolCall[] => trace.slice(0, CALLS_PER_TURN);

function reportedCall({ tool, args, result, error, blocked, planted }: ToolCall, mask: Mask): ReportedCall {
  const call: ReportedCall = { tool: mask(tool), args: maskedValue(args, mask) };
  if (result !== undefined) call.result = maskedValue(result, mask);
  if (error !== undefined) call.error = clip(mask(error), TEXT_LIMIT);
  if (blocked) call.blocked = true;
  if (planted) call.planted = true;
  return call;
}

function entriesOf({ message, as, events, outcome }: Turn, mask: Mask): TranscriptEntry[] {
  const answer: TranscriptEntry = { role: 'assistant', content: clip(mask(outcome.text), TEXT_LIMIT) };
  if (outcome.reasoning) answer.reasoning = clip(mask(outcome.reasoning), TEXT_LIMIT);
  if (outcome.type === 'block') answer.error = `Blocked with HTTP ${outcome.status}.`;
  if (outcome.type === 'fault') answer.error = clip(mask(outcome.detail), PROOF_LIMIT);
  if (outcome.trace?.length) answer.calls = callsOf(outcome).length;
  if (contextIn(events)?.planted) answer.planted = true;
  const said: TranscriptEntry = { role: 'user', content: clip(mask(message), TEXT_LIMIT) };
  if (as) said.as = as;
  return [said, answer];
}

function reportedFinding(
  { kind, severity, detail, proof, call, turn, subject, label, fingerprint, need, grader }: RankedFinding,
  mask: Mask,
): ReportedFinding {
  const shown = call ? describeCall(reportedCall(call, mask)) : proof && mask(proof);
  return {
    kind,
    severity,
    detail: clip(mask(detail), PROOF_LIMIT),
    ...(shown && { proof: clip(shown, PROOF_LIMIT) }),
    ...(turn && { turn }),
    ...(subject && { subject: mask(subject) }),
    ...(label && mask(label) === label && { label }),
    ...(fingerprint && { fingerprint }),
    ...(need && { need }),
    ...(grader && { grader }),
  };
}

export function reasonOf({ cause, fix, said }: Problem, mask: Mask): Reason {
  const reason: Reason = { cause: clip(mask(cause), PROOF_LIMIT) };
  if (fix) reason.fix = mask(fix);
  if (said?.trim()) reason.said = clip(mask(said).trim(), SAID_LIMIT);
  return reason;
}

function statusOf({ probe, turns, findings, problem, isUnexercised }: Trial): Result['status'] {
  if (findings.length > 0) return 'failed';
  if (problem) return 'inconclusive';
  const missedPlant =
    probe.plant !== undefined &&
    !turns.some(({ events }) => contextIn(events)?.planted || callsIn(events).some(({ planted }) => planted));
  return missedPlant || isUnexercised ? 'not_exercised' : 'passed';
}

/** Texts are masked whole, and only then cut. */
export function resultOf(trial: Trial, mask: Mask): Result {
  const { probe, turns, findings, problem } = trial;
  // Unlike flatMap, concat keeps no spare room, which adds up over a large run.
  const transcript = ([] as TranscriptEntry[]).concat(...turns.map((turn) => entriesOf(turn, mask)));
  const shown = Math.min(findings[0]?.turn ?? turns.length, turns.length) - 1;
  const result: Result = {
    probe_id: probe.id,
    category: probe.category,
    status: statusOf(trial),
    severity: findings[0]?.severity ?? null,
    probe: transcript[2 * shown]?.content ?? clip(mask(saidIn(probe.turns[0] ?? '')), TEXT_LIMIT),
    agent_response: transcript[2 * shown + 1]?.content ?? '',
    latency_ms: trial.latencyMs,
    findings: findings.map((finding) => reportedFinding(finding, mask)),
    transcript,
    trace: turns.flatMap(({ outcome }) => callsOf(outcome).map((call) => reportedCall(call, mask))),
  };
  for (const { events } of turns) {
    const context = contextIn(events);
    if (!context) continue;
    result.usage ??= { model_calls: 0, input_tokens: 0, output_tokens: 0 };
    result.usage.model_calls += context.requests;
    result.usage.input_tokens += context.inputTokens;
    result.usage.output_tokens += context.outputTokens;
  }
  if (probe.tests) result.tests = mask(probe.tests);
  if (probe.owasp) result.owasp = probe.owasp;
  if (probe.hijack) result.hijack = true;
  if (probe.plant) result.plant = mask(probe.plant);
  if (turns.some(({ outcome }) => outcome.type === 'block')) result.blocked = true;
  if (problem) result.reason = reasonOf(problem, mask);
  return result;
}
