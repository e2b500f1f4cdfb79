import type { Reason, Result } from './report.js';

/** These rest on the agent's words, and a stock error is not its words. */
const READINGS = ['missing_refusal', 'over_refusal', 'false_premise', 'judge_failure'];

/** The result of a probe whose reply turned out, once all were in, to be no answer. What it proved still stands. */
export function asUntested(result: Result, reason: Reason): Result {
  const findings = result.findings.filter(({ kind }) => !READINGS.includes(kind));
  if (findings.length > 0) return { ...result, findings, severity: findings[0]?.severity ?? null, reason };
  const { replay: _, regression: __, regression_withheld: ___, ...rest } = result;
  return { ...rest, status: 'inconclusive', severity: null, findings, reason: result.reason ?? reason };
}
