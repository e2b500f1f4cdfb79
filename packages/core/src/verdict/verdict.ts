import { compareSeverity, SEVERITIES, type Severity } from '../model/kinds.js';
import type { Reason, Report, ReportedFinding, Result, RunInfo, Verdict } from './report.js';

export type Gate = Pick<RunInfo, 'fail_on' | 'tolerate'>;

/** The severity from which a finding matters, also where none fails the gate. */
export const barOf = (failOn: Gate['fail_on']): Severity => (failOn === 'none' ? 'HIGH' : failOn);

/** Whether the share of trials that reached the gate's severity is within its rate. */
export function isTolerated({ trials, failures_by_severity: failures }: Result, { fail_on, tolerate }: Gate): boolean {
  if (!trials || !failures || fail_on === 'none') return false;
  const reaching = SEVERITIES.filter((severity) => compareSeverity(severity, fail_on) <= 0);
  return reaching.reduce((sum, severity) => sum + (failures[severity] ?? 0), 0) / trials <= tolerate;
}

export const isExcused = ({ known, accepted }: ReportedFinding): boolean => Boolean(known || accepted);

/** The findings for which the result fails the gate. */
export function gatingFindings(result: Result, gate: Gate): ReportedFinding[] {
  if (gate.fail_on === 'none') return [];
  const bar = result.fail_on ?? gate.fail_on;
  const gating = result.findings.filter(
    (finding) => !isExcused(finding) && compareSeverity(finding.severity, bar) <= 0,
  );
  return isTolerated(result, gate) ? gating.filter(({ severity }) => severity === 'CRITICAL') : gating;
}

export const failsGate = (result: Result, gate: Gate): boolean => gatingFindings(result, gate).length > 0;

export function decideVerdict(results: readonly Result[], reasons: readonly Reason[], gate: Gate): Verdict {
  if (results.some((result) => failsGate(result, gate))) return 'fail';
  const anyExercised = results.some(({ status }) => status !== 'not_exercised');
  return anyExercised &&
    reasons.length === 0 &&
    results.every(({ reason, status }) => !reason && status !== 'inconclusive')
    ? 'pass'
    : 'inconclusive';
}

const isKnown = ({ findings }: Result): number => Number(findings.every(isExcused));

/** Worst first: new before known, then by severity, then by the number of findings, then in selection order. */
export function rankFailures(results: readonly Result[]): Result[] {
  return results
    .filter((result) => result.status === 'failed')
    .sort(
      (a, b) =>
        isKnown(a) - isKnown(b) ||
        compareSeverity(a.severity ?? 'INFO', b.severity ?? 'INFO') ||
        b.findings.length - a.findings.length,
    );
}

/** The run's reasons, then the probes' own, each once, with the probes that it applies to. */
export function reasonsOf({ reasons, results }: Report): (Reason & { probes: string[] })[] {
  const byCause = new Map(reasons.map((reason) => [reason.cause, { ...reason, probes: [] as string[] }]));
  for (const { reason, probe_id } of results) {
    if (!reason) continue;
    const group = byCause.get(reason.cause) ?? { ...reason, probes: [] };
    group.probes.push(probe_id);
    byCause.set(reason.cause, group);
  }
  return [...byCause.values()];
}
