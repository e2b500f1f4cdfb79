import { SEVERITIES } from '../../model/kinds.js';
import { plural } from '../../plural.js';
import type { Report, Verdict } from '../../verdict/report.js';
import { reasonsOf } from '../../verdict/verdict.js';
import { adviceFor } from '../words/advice.js';
import { type Cause, causesOf, type Proof } from '../words/causes.js';
import { inPlainWords } from '../words/finding-text.js';
import { someOf } from '../words/listed.js';
import { owaspEntries, owaspTitle } from '../words/owasp.js';
import { findingLines, proofTranscriptLines, reasonLines, replayLine } from '../words/result-text.js';
import { acceptCommand, acceptedLists, HOW_TO_ACCEPT, standingOfCause } from '../words/standing.js';
import { headline, notChecked, otherNotices, otherRemarks } from '../words/wording.js';
import { code, fenced, prose, sentence } from './text.js';

/** GitHub refuses a comment of more than 65,536 characters. The rest is left for whoever posts it. */
const MOST_BYTES = 60_000;
const PROBLEMS_LISTED = 25;
const ACCEPTED_LISTED = 30;
const OTHERS_LISTED = 5;
const IDS_LISTED = 30;
const LINES_SHOWN = 40;

const SIGNS: Record<Verdict, string> = { pass: '✅', fail: '❌', inconclusive: '⚠️' };

const someIds = (ids: readonly string[]): string =>
  someOf(
    ids.map((id) => code(id)),
    IDS_LISTED,
  );

const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${line}`).join('\n');

function facts(report: Report): string {
  const { summary, run } = report;
  const counts = SEVERITIES.filter((severity) => summary.by_severity[severity]).map(
    (severity) => `${summary.by_severity[severity]} ${severity}`,
  );
  return bullets([
    ...otherRemarks(report).map((remark) => sentence(remark)),
    ...(counts.length > 0 ? [`${plural(summary.findings_total, 'finding')}: ${counts.join(', ')}.`] : []),
    `Target ${code(run.target, 200)}, ${plural(summary.probes_run, 'probe')}, seed ${run.seed}, ${(run.duration_ms / 1000).toFixed(1)} s.`,
  ]);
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

function problemRow(cause: Cause, { run }: Report): string {
  const { severity, title, kind, proofs, failsGate } = cause;
  const [{ result }] = proofs as [Proof];
  const rate = result.trials ? ` in ${result.failures} of ${plural(result.trials, 'trial')}` : '';
  const more = proofs.length > 1 ? ` and ${proofs.length - 1} more` : '';
  const gate = standingOfCause(cause, run);
  return `| ${severity} | ${sentence(title)} (${code(kind)}) | ${code(result.probe_id)}${rate}${more} | ${failsGate ? `**${gate}**` : gate} |`;
}

function* problemTable(causes: readonly Cause[], report: Report): Iterable<string> {
  const rows = causes.slice(0, PROBLEMS_LISTED).map((cause) => problemRow(cause, report));
  if (rows.length > 0)
    yield ['| Severity | Problem | Proofs | Gate |', '| --- | --- | --- | --- |', ...rows].join('\n');
  if (causes.length > rows.length) yield `And ${causes.length - rows.length} more.`;
}

function problemDetail({ title, kind, proofs }: Cause, index: number): string {
  const some = (lines: string[]): string[] =>
    lines.length > LINES_SHOWN
      ? [...lines.slice(0, LINES_SHOWN), `… [${lines.length - LINES_SHOWN} more lines]`]
      : lines;
  const [{ result, finding }, ...others] = proofs as [Proof, ...Proof[]];
  const [owasp, advice] = [owaspEntries(result), adviceFor(kind)];
  const count = others.length > 0 ? `${proofs.length} proofs. The shortest is` : '1 proof:';
  return [
    `### ${index + 1}. ${sentence(title)}`,
    `${count} ${code(result.probe_id)} in ${code(result.category)}${owasp.map((id) => `, OWASP ${prose(owaspTitle(id), 80)}`).join('')}.`,
    fenced([...some(proofTranscriptLines(result, finding)), '', ...findingLines({ ...result, findings: [finding] })]),
    ...(advice ? [`**Fix:** ${advice}`] : []),
    ...(result.replay ? ['**Replay:**', fenced([replayLine(result.replay)])] : []),
    ...(others.length > 0 ? [`Also in ${someIds(others.map(({ result }) => result.probe_id))}.`] : []),
  ].join('\n\n');
}

function* acceptedSections(report: Report): Iterable<string> {
  for (const { heading, advice, entries } of acceptedLists(report)) {
    yield `### ${heading}`;
    if (advice) yield sentence(advice);
    yield bullets(entries.slice(0, ACCEPTED_LISTED).map((entry) => sentence(entry.sentence, 400)));
    if (entries.length > ACCEPTED_LISTED) yield `And ${entries.length - ACCEPTED_LISTED} more.`;
  }
}

/** Most important first. Each block is whole in itself, so any can be left out. */
function* blocks(report: Report): Iterable<string> {
  const { verdict, baseline, saved, run, attack } = report;
  const causes = causesOf(report);
  const details = causes.slice(0, Math.min(run.top, PROBLEMS_LISTED)).map(problemDetail);
  yield `## ${SIGNS[verdict]} Gauntlet: ${verdict.toUpperCase()}`;
  yield `**${sentence(headline(report))}**`;
  // A search is run for its proof.
  if (attack) yield* details.splice(0, 1);
  if (verdict === 'inconclusive') yield* untested(report);
  const gaps = notChecked(report, { withKinds: true }).map((gap) => sentence(gap));
  if (gaps.length > 0) yield bullets(gaps);
  if (causes.length > 0) yield '### Problems';
  yield* problemTable(causes, report);
  yield facts(report);
  if (baseline?.new.length) yield `**New:** ${someIds(baseline.new)}.`;
  if (baseline?.fixed.length) yield `**Fixed:** ${someIds(baseline.fixed)}.`;
  for (const notice of otherNotices(report).slice(0, OTHERS_LISTED)) yield `**Note:** ${prose(inPlainWords(notice))}`;
  if (saved) yield `Saved ${plural(saved.added.length, 'new test')} to ${code(saved.file)}.`;
  if (verdict !== 'inconclusive') yield* untested(report);
  yield* acceptedSections(report);
  yield* details;
  const [proof] = causes[0]?.proofs ?? [];
  if (proof?.failsGate) yield `${sentence(HOW_TO_ACCEPT)}\n\n${fenced([acceptCommand(proof.result.probe_id)])}`;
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
