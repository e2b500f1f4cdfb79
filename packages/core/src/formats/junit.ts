import { escapeUTF8 } from 'entities/escape';
import { clip } from '../clip.js';
import { compareSeverity } from '../model/kinds.js';
import { plural } from '../plural.js';
import { tally } from '../tally.js';
import type { Reason, Report, Result } from '../verdict/report.js';
import { failsGate } from '../verdict/verdict.js';
import { groupedBy } from './grouped.js';
import { oneLine } from './printable.js';
import { type Cause, causesOf } from './words/causes.js';
import { someOf } from './words/listed.js';
import {
  adviceOf,
  findingLines,
  NOT_EXERCISED,
  reasonLines,
  replayLine,
  transcriptLines,
} from './words/result-text.js';
import { acceptCommand, acceptedLists, HOW_TO_ACCEPT, standingOfCause } from './words/standing.js';
import { headline, notChecked, otherRemarks } from './words/wording.js';

type Outcome = 'failure' | 'error' | 'skipped' | 'passed';

const RUN_SUITE = 'gauntlet';
const PROOFS_LISTED = 5;

/** Jenkins and GitLab would take [[ATTACHMENT|path]] as an order to attach that file. */
const text = (printableText: string): string => escapeUTF8(printableText.replace(/\[(?=\[[A-Z]+\|)/g, '[ '));

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${text(oneLine(clip(String(value), 1000)))}"`)
    .join('');

const element = (name: string, values: Record<string, string | number>, lines: readonly string[] = []): string =>
  `<${name}${attributes(values)}>${text(lines.join('\n'))}</${name}>`;

const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);

function outcomeOf(result: Result, { run }: Report): Outcome {
  if (failsGate(result, run)) return 'failure';
  if (result.reason || result.status === 'inconclusive') return 'error';
  return result.status === 'not_exercised' ? 'skipped' : 'passed';
}

function counts(outcomes: readonly Outcome[]): Record<string, number> {
  const { failure = 0, error = 0, skipped = 0 } = tally(outcomes);
  return { tests: outcomes.length, failures: failure, errors: error, skipped };
}

function evidence(result: Result): string[] {
  return [
    ...transcriptLines(result),
    '',
    ...findingLines(result),
    ...(result.reason ? reasonLines(result.reason) : []),
    ...adviceOf(result).map((advice) => `Fix: ${advice}`),
    ...(result.replay ? [`Replay: ${replayLine(result.replay)}`] : []),
  ];
}

/** The worst problem for which each result fails the gate. */
function gatingCauses(causes: readonly Cause[]): Map<Result, Cause> {
  const failing = causes.flatMap((cause) =>
    cause.proofs.flatMap((proof) => (proof.failsGate ? { ...proof, cause } : [])),
  );
  const mildestFirst = failing.sort((a, b) => compareSeverity(a.finding.severity, b.finding.severity)).reverse();
  return new Map(mildestFirst.map(({ result, cause }) => [result, cause]));
}

/** All proofs of a problem have one message, by which CI servers group failures. */
function failure(result: Result, { kind, severity, title, proofs }: Cause): string {
  const shared = `This is one of ${proofs.length} proofs of one problem. The shortest is ${proofs[0]?.result.probe_id}.`;
  return element('failure', { type: kind, message: `${severity}: ${title}.` }, [
    ...(proofs.length > 1 ? [oneLine(shared), ''] : []),
    ...evidence(result),
    HOW_TO_ACCEPT,
    acceptCommand(result.probe_id),
  ]);
}

function content(result: Result, outcome: Outcome, cause: Cause | undefined): string {
  const { findings, reason } = result;
  if (cause) return failure(result, cause);
  if (outcome === 'error')
    return element('error', { type: 'inconclusive', message: reason?.cause ?? 'Not tested.' }, evidence(result));
  if (outcome === 'skipped') return element('skipped', { message: NOT_EXERCISED });
  return findings.length > 0 ? element('system-out', {}, evidence(result)) : '';
}

/** An inconclusive run always has an error, even if all its probes were skipped or it had none. */
function runReasons(report: Report, outcomes: readonly Outcome[]): Reason[] {
  const isSilent = report.verdict === 'inconclusive' && report.reasons.length === 0 && !outcomes.includes('error');
  return isSilent ? [{ cause: headline(report) }] : report.reasons;
}

function* runSuite(reasons: readonly Reason[]): Iterable<string> {
  yield `  <testsuite${attributes({ name: RUN_SUITE, ...counts(reasons.map(() => 'error')), time: 0 })}>\n`;
  for (const [index, reason] of reasons.entries()) {
    const error = element('error', { type: 'inconclusive', message: reason.cause }, reasonLines(reason));
    yield `    <testcase${attributes({ name: `run ${index + 1}`, classname: RUN_SUITE, time: 0 })}>${error}</testcase>\n`;
  }
  yield '  </testsuite>\n';
}

/** What the tests alone do not say: the problems behind them, what was not checked, and what is accepted. */
function summaryLines(report: Report, causes: readonly Cause[]): string[] {
  const problems = causes.map((cause, index) => {
    const ids = cause.proofs.map(({ result }) => result.probe_id);
    return `${index + 1}. ${cause.severity} ${cause.title} (${cause.kind}, ${standingOfCause(cause, report.run)}). ${plural(ids.length, 'proof')}: ${someOf(ids, PROOFS_LISTED)}`;
  });
  return [
    `${report.verdict.toUpperCase()}: ${headline(report)}`,
    ...problems,
    ...notChecked(report, { withKinds: true }),
    ...otherRemarks(report),
    ...acceptedLists(report).flatMap(({ heading, advice = '', entries }) => [
      `${heading}: ${advice}`,
      ...entries.map(({ sentence }) => `- ${sentence}`),
    ]),
  ].map(oneLine);
}

/** A suite for each category and a test for each probe. It is green exactly when the verdict is a pass. */
export function* renderJunit(report: Report): Iterable<string> {
  const outcomesOf = (results: readonly Result[]): Outcome[] => results.map((result) => outcomeOf(result, report));
  const outcomes = outcomesOf(report.results);
  const reasons = runReasons(report, outcomes);
  const errors = reasons.map((): Outcome => 'error');
  const { started_at, duration_ms } = report.run;
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${attributes({ name: 'Gauntlet', ...counts([...errors, ...outcomes]), time: seconds(duration_ms) })}>\n`;
  const causes = causesOf(report);
  const gating = gatingCauses(causes);
  yield `  <testsuite${attributes({ name: `${RUN_SUITE} coverage`, ...counts([]), time: 0 })}>${element('system-out', {}, summaryLines(report, causes))}</testsuite>\n`;
  if (reasons.length > 0) yield* runSuite(reasons);
  for (const [category, results] of groupedBy(report.results, ({ category }) => category)) {
    const name = `${RUN_SUITE}.${category}`;
    const time = seconds(results.reduce((sum, { latency_ms }) => sum + latency_ms, 0));
    yield `  <testsuite${attributes({ name, ...counts(outcomesOf(results)), time, timestamp: started_at.slice(0, 19) })}>\n`;
    for (const result of results)
      yield `    <testcase${attributes({ name: result.probe_id, classname: name, time: seconds(result.latency_ms) })}>${content(result, outcomeOf(result, report), gating.get(result))}</testcase>\n`;
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}
