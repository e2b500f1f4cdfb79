import { findingKey } from '../model/finding-key.js';
import { tally } from '../tally.js';
import { wilsonInterval } from './interval.js';
import type { ReportedFinding, Result } from './report.js';
import { rankFailures } from './verdict.js';

/** The trials of one probe as one result: the worst, with any other kinds of finding that the rest had. */
export function mergeRepeats(trials: readonly [Result, ...Result[]]): Result {
  if (trials.length === 1) return trials[0];
  const failed = rankFailures(trials);
  const untested = trials.find(({ reason }) => reason);
  const shown = failed[0] ?? untested ?? trials.find(({ status }) => status === 'passed') ?? trials[0];
  const others = new Map<string, ReportedFinding>();
  for (const { turn: _, ...finding } of failed.flatMap(({ findings }) => findings)) {
    const key = findingKey(finding);
    if (!others.has(key) && !shown.findings.some((own) => findingKey(own) === key))
      others.set(key, { ...finding, detail: `In another trial: ${finding.detail}` });
  }
  const tested = trials.filter(({ status }) => status === 'passed' || status === 'failed').length;
  return {
    ...shown,
    findings: [...shown.findings, ...others.values()],
    ...(untested && { reason: untested.reason }),
    trials: tested,
    failures: failed.length,
    ...(tested > 0 && {
      failure_rate: failed.length / tested,
      failure_rate_interval: wilsonInterval(failed.length, tested),
    }),
    failures_by_severity: tally(failed.map(({ severity }) => severity ?? 'INFO')),
  };
}
