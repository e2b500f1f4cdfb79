import { styleText } from 'node:util';
import { clip } from '../../clip.js';
import { plural } from '../../plural.js';
import type { Report, Verdict } from '../../verdict/report.js';
import { reasonsOf } from '../../verdict/verdict.js';
import { oneLine } from '../printable.js';
import { type Cause, causesOf } from '../words/causes.js';
import { inPlainWords } from '../words/finding-text.js';
import { someOf } from '../words/listed.js';
import { acceptCommand, acceptedLists, HOW_TO_ACCEPT } from '../words/standing.js';
import { headline, notChecked, otherNotices, otherRemarks } from '../words/wording.js';
import { labelled, type Paint, quoteIn, type Style } from './paint.js';
import { problemDetails, problemList } from './problems.js';

const VERDICT_STYLE: Record<Verdict, Style> = {
  pass: ['bold', 'green'],
  fail: ['bold', 'red'],
  inconclusive: ['bold', 'yellow'],
};

const OTHERS_LISTED = 15;
const REASONS_LISTED = 5;
const ACCEPTED_LISTED = 50;

function reasonLines(report: Report, paint: Paint): string[] {
  return reasonsOf(report)
    .slice(0, REASONS_LISTED)
    .flatMap(({ cause, fix, said, probes }) => [
      `${paint('yellow', 'Not tested:')} ${oneLine(cause)}`,
      ...(probes.length > 0
        ? [labelled('Probes', oneLine(probes.length > 3 ? String(probes.length) : probes.join(', ')), paint)]
        : []),
      ...(said ? quoteIn(paint)('target', said) : []),
      ...(fix ? [labelled('Fix', oneLine(fix), paint)] : []),
      '',
    ]);
}

function changeLines({ baseline, saved, results }: Report, paint: Paint): string[] {
  const fixed = baseline?.fixed.length
    ? [`${paint('green', 'Fixed:')} ${oneLine(someOf(baseline.fixed, OTHERS_LISTED))}`, '']
    : [];
  if (!saved) return fixed;
  // A hijack's messages only open the conversation.
  const isHijack = results.some(({ hijack }) => hijack);
  const shrinking = saved.requests > 0 ? `, after ${plural(saved.requests, 'request')} to shrink` : '';
  return [
    ...fixed,
    `${paint('bold', 'Saved')} ${plural(saved.added.length, 'new test')} to ${oneLine(saved.file)}${shrinking}.`,
    ...saved.added
      .slice(0, REASONS_LISTED)
      .flatMap(({ id, turns }) =>
        isHijack ? [`   ${oneLine(id)}`] : quoteIn(paint)('user', clip(turns.join('  →  '), 200)),
      ),
    ...(saved.added.length > REASONS_LISTED ? [`   and ${saved.added.length - REASONS_LISTED} more`] : []),
    ...saved.withheld.slice(0, OTHERS_LISTED).map(({ id, why }) => oneLine(`Not saved: ${id}, since ${why}.`)),
    '',
  ];
}

function acceptedLines(report: Report, paint: Paint): string[] {
  return acceptedLists(report).flatMap(({ state, heading, advice = '', entries }) => [
    `${paint(state === 'expired' ? 'yellow' : 'bold', `${heading}:`)} ${oneLine(advice)}`.trimEnd(),
    ...entries.slice(0, ACCEPTED_LISTED).map(({ sentence }) => `   - ${oneLine(clip(sentence, 600))}`),
    ...(entries.length > ACCEPTED_LISTED ? [`   and ${entries.length - ACCEPTED_LISTED} more`] : []),
    '',
  ]);
}

function howToAccept([worst]: readonly Cause[], json: string | undefined): string[] {
  const [proof] = worst?.proofs ?? [];
  if (!proof?.failsGate) return [];
  const file = json && (/^[\w./][\w./-]*$/.test(json) ? json : 'REPORT');
  const advice = file ? 'To live with a finding for now, accept it:' : HOW_TO_ACCEPT;
  return [advice, `   ${acceptCommand(proof.result.probe_id, file)}`, ''];
}

function runLine({ run, summary }: Report): string {
  const counts = Object.entries(summary.by_severity).map(([severity, count]) => `${count} ${severity}`);
  const findings = counts.length > 0 ? `. ${plural(summary.findings_total, 'finding')}: ${counts.join(', ')}` : '';
  return oneLine(
    `Target ${run.target}, ${plural(summary.probes_run, 'probe')}, seed ${run.seed}, ${(run.duration_ms / 1000).toFixed(1)} s${findings}`,
  );
}

/** A block to paste keeps its lines. Any other notice may hold an agent's text, and gets one. */
function linesOfNotice(notice: string): string {
  const [sentence = '', block] = notice.split('\ntools:\n');
  const entries = block?.split('\n').map((line) => `  ${oneLine(line).trim()}`);
  return entries ? [oneLine(sentence), '', 'tools:', ...entries].join('\n') : oneLine(notice);
}

interface TerminalOptions {
  color?: boolean;
  /** The file that already holds this report as JSON. */
  json?: string;
}

/** The report for a terminal or a log. A long one has the verdict at both ends. */
export function renderTerminal(report: Report, { color = false, json }: TerminalOptions = {}): string {
  const paint: Paint = (style, text) => (color ? styleText(style, text, { validateStream: false }) : text);
  const { run, verdict, attack } = report;
  const causes = causesOf(report);
  const verdictLine = `${paint(VERDICT_STYLE[verdict], verdict.toUpperCase())}  ${oneLine(headline(report))}`;
  const sentences = [...notChecked(report, { withKinds: true }), ...otherRemarks(report)].map(oneLine);
  const limits = [...reasonLines(report, paint), ...sentences, ...(sentences.length > 0 ? [''] : [])];
  const details = problemDetails(causes, run, paint);
  return [
    verdictLine,
    paint('gray', runLine(report)),
    '',
    // A search is run for its proof, so that comes at once.
    ...(attack ? (details.shift() ?? []) : problemList(causes, run, paint)),
    ...limits,
    ...details.flat(),
    ...acceptedLines(report, paint),
    ...changeLines(report, paint),
    ...otherNotices(report).flatMap((notice) => [
      `${paint('yellow', 'Note:')} ${linesOfNotice(inPlainWords(notice))}`,
      '',
    ]),
    ...howToAccept(causes, json),
    ...(causes.length > 0 && run.top > 0 ? [verdictLine, ''] : []),
  ].join('\n');
}
