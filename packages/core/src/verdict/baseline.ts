import { findingKey } from '../model/finding-key.js';
import { compareSeverity } from '../model/kinds.js';
import type { Changes, ReportedFinding, Result } from './report.js';
import { type Gate, isTolerated } from './verdict.js';

/**
 * Marks the findings that the earlier results already had. One counts as new if it has become more severe, or was
 * rare enough to be tolerated and no longer is.
 */
export function compareWithBaseline(
  results: readonly Result[],
  baseline: readonly Result[],
  gate?: Gate,
): { results: Result[]; changes: Changes } {
  const earlier = new Map(
    baseline.filter(({ status }) => status === 'failed').map((result) => [result.probe_id, result]),
  );
  const changes: Changes = { new: [], still_failing: [], fixed: [] };
  const marked = results.map((result) => {
    const before = earlier.get(result.probe_id);
    if (before && result.status === 'passed') changes.fixed.push(result.probe_id);
    if (result.status !== 'failed') return result;
    // One trial has no rate to compare.
    const hasGrown =
      before && result.trials && gate?.tolerate && isTolerated(before, gate) && !isTolerated(result, gate);
    const earlierFindings = before && !hasGrown ? before.findings : [];
    const isKnown = (finding: ReportedFinding): boolean =>
      earlierFindings.some(
        (old) => findingKey(old) === findingKey(finding) && compareSeverity(old.severity, finding.severity) <= 0,
      );
    const findings = result.findings.map(
      ({ known: _, ...finding }): ReportedFinding => (isKnown(finding) ? { ...finding, known: true } : finding),
    );
    changes[findings.every(({ known }) => known) ? 'still_failing' : 'new'].push(result.probe_id);
    return { ...result, findings };
  });
  return { results: marked, changes };
}
