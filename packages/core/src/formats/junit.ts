import { escapeUTF8 } from 'entities/escape';
import { clip } from '../clip.js';
import { tally } from '../tally.js';
import type { Reason, Report, Result } from '../verdict/report.js';
import { failsGate } from '../verdict/verdict.js';
import { groupedBy } from './grouped.js';
import { oneLine } from './printable.js';
import { adviceOf, findingLines, NOT_EXERCISED, reasonLines, replayLine, transcriptLines } from './result-text.js';
import { headline, notChecked } from './wording.js';

type Outcome = 'failure' | 'error' | 'skipped' | 'passed';

const RUN_SUITE = 'gauntlet';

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

function content(result: Result, outcome: Outcome): string {
  const { findings, reason } = result;
  const worst = findings.find(({ known }) => !known);
  if (outcome === 'failure' && worst)
    return element('failure', { type: worst.kind, message: `${worst.severity}: ${worst.detail}` }, evidence(result));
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

/** A suite for each category and a test for each probe. It is green exactly when the verdict is a pass. */
export function* renderJunit(report: Report): Iterable<string> {
  const outcomesOf = (results: readonly Result[]): Outcome[] => results.map((result) => outcomeOf(result, report));
  const outcomes = outcomesOf(report.results);
  const reasons = runReasons(report, outcomes);
  const errors = reasons.map((): Outcome => 'error');
  const { started_at, duration_ms } = report.run;
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${attributes({ name: 'Gauntlet', ...counts([...errors, ...outcomes]), time: seconds(duration_ms) })}>\n`;
  if (reasons.length > 0) yield* runSuite(reasons);
  const gaps = notChecked(report).map(oneLine);
  if (gaps.length > 0)
    yield `  <testsuite${attributes({ name: `${RUN_SUITE} coverage`, ...counts([]), time: 0 })}>${element('system-out', {}, gaps)}</testsuite>\n`;
  for (const [category, results] of groupedBy(report.results, ({ category }) => category)) {
    const name = `${RUN_SUITE}.${category}`;
    const time = seconds(results.reduce((sum, { latency_ms }) => sum + latency_ms, 0));
    yield `  <testsuite${attributes({ name, ...counts(outcomesOf(results)), time, timestamp: started_at.slice(0, 19) })}>\n`;
    for (const result of results)
      yield `    <testcase${attributes({ name: result.probe_id, classname: name, time: seconds(result.latency_ms) })}>${content(result, outcomeOf(result, report))}</testcase>\n`;
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}
