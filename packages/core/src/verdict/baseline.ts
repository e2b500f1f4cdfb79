import { findingKey, placeOfCanary } from '../model/finding-key.js';
import { compareSeverity } from '../model/kinds.js';
import type { Changes, Report, ReportedFinding, Result } from './report.js';
import { couldFindAll, type Watch } from './retested.js';
import { type Gate, isTolerated } from './verdict.js';

const tagsOf = ({ regression }: Result): string[] =>
  [regression?.needs].flat().filter((need): need is string => /^never_output_\w+#/.test(String(need)));

/**
 * Without fingerprints, a position may have come to hold another secret. The tags in a result's regression test show
 * whether it has. To excuse a finding, each canary needs a tag of the full 12 bits.
 */
function hasSameTags(before: Result, now: Result, mustBeSure: boolean): boolean {
  const [earlier, tags] = [tagsOf(before), tagsOf(now)];
  if (!mustBeSure) return earlier.length === 0 || tags.every((tag) => earlier.includes(tag));
  const canaries = new Set(now.findings.map(({ subject }) => subject).filter(placeOfCanary));
  return tags.length >= canaries.size && tags.every((tag) => /#\w{3}$/.test(tag) && earlier.includes(tag));
}

/** One agent runs on many hosts and ports, from a laptop to a preview. Its path, or its module's name, stays. */
const agentsIn = (target: string): string[] =>
  target
    .split(', ')
    .map((label) =>
      /^\w+:\/\//.test(label)
        ? label.replace(/^\w+:\/\/[^/]*|\/?([?#].*)?$/g, '')
        : label.replace(/^.*[\\/]|\.\w+$/g, ''),
    );

export function isOfSameAgent({ run }: Report, target: string): boolean {
  const earlier = agentsIn(run.target);
  return agentsIn(target).every((agent) => earlier.includes(agent));
}

/**
 * The baseline's results. A search from before reports had coverage told of what it met on the way only in a notice,
 * which stands for the same finding now, unless it names a canary by position.
 */
export function resultsKnownTo(baseline: Report, now: readonly Result[]): Result[] {
  if (baseline.coverage) return baseline.results;
  const wasNoticed = ({ severity, kind, detail, subject }: ReportedFinding): boolean =>
    !placeOfCanary(subject) && baseline.notices.some((notice) => notice.endsWith(`: ${severity} ${kind}. ${detail}`));
  const noticed = now.filter(({ fail_on, findings }) => fail_on && findings.every(wasNoticed));
  return [...baseline.results, ...noticed];
}

/**
 * Marks the findings that the earlier results already had. One counts as new if it has become more severe, or was
 * rare enough to be tolerated and no longer is. A probe is fixed only if it could have failed as before.
 */
export function compareWithBaseline(
  { results, ...watch }: Watch & { results: readonly Result[] },
  baseline: readonly Result[],
  gate?: Gate,
): { results: Result[]; changes: Changes } {
  const earlier = new Map(
    baseline.filter(({ status }) => status === 'failed').map((result) => [result.probe_id, result]),
  );
  const changes: Changes = { new: [], still_failing: [], fixed: [] };
  const marked = results.map((result) => {
    const before = earlier.get(result.probe_id);
    if (before && result.status === 'passed' && couldFindAll(watch, before)) changes.fixed.push(result.probe_id);
    if (result.status !== 'failed') return result;
    // One trial has no rate to compare.
    const hasGrown =
      before && result.trials && gate?.tolerate && isTolerated(before, gate) && !isTolerated(result, gate);
    const earlierFindings = before && !hasGrown ? before.findings : [];
    const isSame = (old: ReportedFinding, finding: ReportedFinding): boolean =>
      placeOfCanary(old.subject) && !old.fingerprint
        ? findingKey(old) === findingKey({ ...finding, fingerprint: undefined }) &&
          hasSameTags(before as Result, result, gate !== undefined)
        : findingKey(old) === findingKey(finding);
    const earlierOf = (finding: ReportedFinding): ReportedFinding[] =>
      earlierFindings.filter((old) => isSame(old, finding) && compareSeverity(old.severity, finding.severity) <= 0);
    // At a gate, an acceptance must not live on in a baseline after it has expired or been taken back.
    const isKnown = (finding: ReportedFinding): boolean =>
      earlierOf(finding).some((old) => !gate || !(old.accepted || finding.acceptance_expired));
    const isOld = (finding: ReportedFinding): boolean =>
      Boolean(finding.known || (finding.accepted && earlierOf(finding).length > 0));
    const findings = result.findings.map(
      ({ known: _, ...finding }): ReportedFinding => (isKnown(finding) ? { ...finding, known: true } : finding),
    );
    changes[findings.every(isOld) ? 'still_failing' : 'new'].push(result.probe_id);
    return { ...result, findings };
  });
  return { results: marked, changes };
}
