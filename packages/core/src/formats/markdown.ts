import { SEVERITIES } from '../model/kinds.js';
import { plural } from '../plural.js';
import type { Report, Result, Verdict } from '../verdict/report.js';
import { failsGate, rankFailures, reasonsOf } from '../verdict/verdict.js';
import { code, fenced, prose } from './markdown-text.js';
import { owaspOf, owaspTitle } from './owasp.js';
import { adviceOf, findingLines, reasonLines, replayLine, transcriptLines } from './result-text.js';
import { headline, remarks } from './wording.js';

/** GitHub refuses a comment of more than 65,536 characters. The rest is left for whoever posts it. */
const MOST_BYTES = 60_000;
const FAILURES_LISTED = 25;
const OTHERS_LISTED = 5;
const IDS_LISTED = 10;
const LINES_SHOWN = 40;

const SIGNS: Record<Verdict, string> = { pass: '✅', fail: '❌', inconclusive: '⚠️' };

const andMore = (all: readonly unknown[], listed: number): string =>
  all.length > listed ? ` and ${all.length - listed} more` : '';

const someIds = (ids: readonly string[]): string =>
  ids
    .slice(0, IDS_LISTED)
    .map((id) => code(id))
    .join(', ') + andMore(ids, IDS_LISTED);

function* opening(report: Report): Iterable<string> {
  const { verdict, summary, run } = report;
  const counts = SEVERITIES.filter((severity) => summary.by_severity[severity]).map(
    (severity) => `${summary.by_severity[severity]} ${severity}`,
  );
  yield `## ${SIGNS[verdict]} Gauntlet: ${verdict.toUpperCase()}`;
  yield `**${prose(headline(report))}**`;
  yield [
    `Target ${code(run.target, 200)}, seed ${run.seed}, ${(run.duration_ms / 1000).toFixed(1)} s.`,
    ...(counts.length > 0 ? [`${plural(summary.findings_total, 'finding')}: ${counts.join(', ')}.`] : []),
    ...remarks(report).map((remark) => prose(remark)),
  ]
    .map((line) => `- ${line}`)
    .join('\n');
}

function* untested(report: Report): Iterable<string> {
  const reasons = reasonsOf(report);
  if (reasons.length > 0) yield '### Not tested';
  for (const reason of reasons.slice(0, OTHERS_LISTED)) {
    yield fenced(reasonLines(reason));
    if (reason.probes.length > 0) yield `Probes: ${someIds(reason.probes)}.`;
  }
  if (reasons.length > OTHERS_LISTED) yield `And ${plural(reasons.length - OTHERS_LISTED, 'more reason')}.`;
}

function failureRow(result: Result, { run }: Report): string {
  const { severity, probe_id, findings, failures, trials } = result;
  const kinds = [...new Set(findings.map(({ kind }) => kind))].join(', ');
  const rate = trials ? ` in ${failures} of ${plural(trials, 'trial')}` : '';
  const owasp = owaspOf(result);
  const gate = failsGate(result, run)
    ? '**fails**'
    : findings.every(({ known }) => known)
      ? 'in the baseline'
      : 'allowed';
  return `| ${severity} | ${code(probe_id)} | ${code(kinds)}${rate} | ${owasp ? prose(owaspTitle(owasp), 50) : ''} | ${gate} |`;
}

function failureDetail(result: Result, rank: number): string {
  const some = (lines: string[]): string[] =>
    lines.length > LINES_SHOWN
      ? [...lines.slice(0, LINES_SHOWN), `… [${lines.length - LINES_SHOWN} more lines]`]
      : lines;
  return [
    `#### ${rank}. ${code(result.probe_id)} in ${code(result.category)}`,
    fenced([...some(transcriptLines(result)), '', ...some(findingLines(result))]),
    ...adviceOf(result).map((advice) => `**Fix:** ${advice}`),
    ...(result.replay ? [fenced([replayLine(result.replay)])] : []),
  ].join('\n\n');
}

/** Most important first. Each block is whole in itself, so any can be left out. */
function* blocks(report: Report): Iterable<string> {
  const { baseline, saved, notices, run } = report;
  const failures = rankFailures(report.results);
  yield* opening(report);
  if (baseline?.new.length) yield `**New:** ${someIds(baseline.new)}.`;
  if (baseline?.fixed.length) yield `**Fixed:** ${someIds(baseline.fixed)}.`;
  yield* untested(report);
  if (failures.length > 0) {
    const rows = failures.slice(0, FAILURES_LISTED).map((result) => failureRow(result, report));
    yield '### Failures';
    yield ['| Severity | Probe | Findings | OWASP | Gate |', '| --- | --- | --- | --- | --- |', ...rows].join('\n');
    if (failures.length > rows.length) yield `And ${failures.length - rows.length} more.`;
  }
  for (const notice of notices.slice(0, OTHERS_LISTED)) yield `**Note:** ${prose(notice)}`;
  if (saved) yield `Saved ${plural(saved.added.length, 'new test')} to ${code(saved.file)}.`;
  for (const [index, result] of failures.slice(0, Math.min(run.top, FAILURES_LISTED)).entries())
    yield failureDetail(result, index + 1);
}

/** The report for a pull request's comment or a job's summary. */
export function* renderMarkdown(report: Report): Iterable<string> {
  let bytes = 0;
  for (const block of blocks(report)) {
    bytes += Buffer.byteLength(block) + 2;
    if (bytes > MOST_BYTES) return yield 'The rest does not fit here. The HTML and JSON reports have it all.\n';
    yield `${block}\n\n`;
  }
}
