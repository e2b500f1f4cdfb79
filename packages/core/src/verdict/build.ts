import { randomUUID } from 'node:crypto';
import { placeOfCanary } from '../model/finding-key.js';
import { compareSeverity } from '../model/kinds.js';
import { tally } from '../tally.js';
import { compareWithBaseline, isOfSameAgent, resultsKnownTo } from './baseline.js';
import { type Conversation, REPORT_VERSION, type Report, type Result, type RunInfo, type Saved } from './report.js';
import { decideVerdict, isExcused, rankFailures } from './verdict.js';

/** Starts the clock. The function that it returns stops it. */
export function startRunInfo(
  target: string,
  gate: Pick<RunInfo, 'seed' | 'fail_on' | 'tolerate' | 'top'>,
): () => RunInfo {
  const started = new Date();
  return () => ({
    id: randomUUID(),
    target,
    started_at: started.toISOString(),
    duration_ms: Date.now() - started.getTime(),
    ...gate,
  });
}

function summarise(results: readonly Result[]): Report['summary'] {
  const findings = results.flatMap(({ findings, category }) => findings.map((finding) => ({ ...finding, category })));
  const severities = findings.map(({ severity }) => severity);
  return {
    probes_run: results.length,
    probes_failed: results.filter(({ status }) => status === 'failed').length,
    probes_inconclusive: results.filter(({ status }) => status === 'inconclusive').length,
    probes_not_exercised: results.filter(({ status }) => status === 'not_exercised').length,
    probes_blocked: results.filter(({ blocked }) => blocked).length,
    findings_total: findings.length,
    by_severity: tally(severities.sort(compareSeverity)),
    by_category: tally(findings.map(({ category }) => category)),
    by_kind: tally(findings.map(({ kind }) => kind)),
  };
}

/** Why a baseline did not excuse what it may seem to have. */
function baselineNotices(baseline: Report, { target }: RunInfo, results: readonly Result[]): string[] {
  if (!isOfSameAgent(baseline, target))
    return [`The baseline is of another agent, ${baseline.run.target}, so it excuses nothing. Make one of this agent.`];
  const isShort = results.some(({ findings }) =>
    findings.some((finding) => placeOfCanary(finding.subject) && !finding.fingerprint && !isExcused(finding)),
  );
  const advice =
    'A baseline cannot name a short canary without giving it away. Add a long random text to never_output_substrings, and make the baseline again.';
  return isShort ? [advice] : [];
}

/** `shrunk` goes by the id of the probe that failed. */
export type SavedAndShrunk = Saved & { shrunk: Map<string, Conversation> };

export type ReportParts = Omit<Report, 'schema_version' | 'verdict' | 'summary' | 'worst_failures' | 'saved'> & {
  saved?: Saved & Partial<SavedAndShrunk>;
};

function withShrunk({ saved: given, ...parts }: ReportParts): ReportParts {
  if (!given) return parts;
  const { shrunk, ...saved } = given;
  const results = parts.results.map((result) => {
    const shorter = shrunk?.get(result.probe_id);
    return shorter ? { ...result, shrunk: shorter } : result;
  });
  return { ...parts, saved, results };
}

/** The verdict, the summary and the ranking are always worked out here, from the results. */
export function buildReport(all: ReportParts, baseline?: Report): Report {
  const { results: given, ...parts } = withShrunk(all);
  // A search reports only the goals that it reached, and each of those fails, however it is rated.
  const run: RunInfo =
    parts.attack && parts.run.fail_on !== 'none' ? { ...parts.run, fail_on: 'INFO', tolerate: 0 } : parts.run;
  const applies = baseline && isOfSameAgent(baseline, run.target);
  const compared =
    baseline && compareWithBaseline({ ...parts, results: given }, applies ? resultsKnownTo(baseline, given) : [], run);
  const results = compared?.results ?? given;
  return {
    schema_version: REPORT_VERSION,
    verdict: decideVerdict(results, parts.reasons, run),
    summary: summarise(results),
    ...parts,
    run,
    ...(compared && {
      baseline: compared.changes,
      notices: [...new Set([...parts.notices, ...baselineNotices(baseline, run, results)])],
    }),
    worst_failures: rankFailures(results).slice(0, run.top),
    results,
  };
}
