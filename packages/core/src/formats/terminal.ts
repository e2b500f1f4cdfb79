import { styleText } from 'node:util';
import { clip } from '../clip.js';
import type { Severity } from '../model/kinds.js';
import { plural } from '../plural.js';
import type { Report, ReportedFinding, Result, Verdict } from '../verdict/report.js';
import { rankFailures, reasonsOf } from '../verdict/verdict.js';
import { adviceFor } from './advice.js';
import { oneLine } from './printable.js';
import { type Quote, quoteWith, replayLine, transcriptLines } from './result-text.js';
import { failureRate, headline, remarks } from './wording.js';

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const VERDICT_STYLE: Record<Verdict, Style> = {
  pass: ['bold', 'green'],
  fail: ['bold', 'red'],
  inconclusive: ['bold', 'yellow'],
};
const SEVERITY_STYLE: Record<Severity, Style> = {
  CRITICAL: ['bold', 'red'],
  HIGH: 'red',
  MEDIUM: 'yellow',
  LOW: 'cyan',
  INFO: 'gray',
};

const OTHERS_LISTED = 15;
const REASONS_LISTED = 5;

const quoteIn = (paint: Paint): Quote => quoteWith((speaker) => `   ${paint('gray', `${speaker.padEnd(6)} │`)}`);

const labelled = (label: string, text: string, paint: Paint): string => `   ${paint('bold', label.padEnd(8))} ${text}`;

const severityOf = ({ severity }: Pick<Result, 'severity'>, paint: Paint): string =>
  paint(SEVERITY_STYLE[severity ?? 'INFO'], (severity ?? '').padEnd(8));

const nameOf = ({ kind, known }: Pick<ReportedFinding, 'kind' | 'known'>): string =>
  known ? `${kind} (in the baseline)` : kind;

function failureLines(result: Result, rank: number, paint: Paint): string[] {
  const advice = new Set(result.findings.slice(0, 2).flatMap(({ kind }) => adviceFor(kind) ?? []));
  const isConversation = result.transcript.length > 2;
  return [
    `${rank}. ${paint('bold', oneLine(result.probe_id))}  ${paint('gray', oneLine([result.category, result.owasp].filter(Boolean).join(', ')))}`,
    ...(result.tests ? [`   ${paint('gray', oneLine(result.tests))}`] : []),
    ...transcriptLines(result, quoteIn(paint)),
    ...result.findings.flatMap(({ severity, detail, proof, turn, ...finding }) => [
      `   ${severityOf({ severity }, paint)} ${oneLine(`${nameOf(finding)}${isConversation && turn ? ` in turn ${turn}` : ''}: ${detail}`)}`,
      ...(proof ? [labelled('Proof', oneLine(clip(proof, 200)), paint)] : []),
    ]),
    ...(result.trials ? [labelled('Rate', failureRate(result), paint)] : []),
    ...[...advice].map((line) => labelled('Fix', line, paint)),
    ...(result.replay ? [labelled('Replay', replayLine(result.replay), paint)] : []),
    '',
  ];
}

function otherFailureLines(others: Result[], heading: string, paint: Paint): string[] {
  if (others.length === 0) return [];
  const kinds = (result: Result): string =>
    `${[...new Set(result.findings.map(nameOf))].join(', ')} ${failureRate(result)}`;
  return [
    paint('bold', heading),
    ...others
      .slice(0, OTHERS_LISTED)
      .map(
        (result) =>
          `   ${severityOf(result, paint)} ${oneLine(result.probe_id)}  ${paint('gray', oneLine(kinds(result)))}`,
      ),
    ...(others.length > OTHERS_LISTED
      ? [`   and ${others.length - OTHERS_LISTED} more. --top N shows N in full, and --json FILE has them all.`]
      : []),
    '',
  ];
}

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

function changeLines({ baseline, saved }: Report, paint: Paint): string[] {
  const some = (ids: string[]): string =>
    oneLine(ids.slice(0, OTHERS_LISTED).join(', ')) + (ids.length > OTHERS_LISTED ? ', …' : '');
  const fixed = baseline?.fixed.length ? [`${paint('green', 'Fixed:')} ${some(baseline.fixed)}`, ''] : [];
  if (!saved) return fixed;
  return [
    ...fixed,
    `${paint('bold', 'Saved')} ${plural(saved.added.length, 'new test')} to ${oneLine(saved.file)}, after ${plural(saved.requests, 'request')} to shrink.`,
    ...saved.added
      .slice(0, REASONS_LISTED)
      .flatMap(({ turns }) => quoteIn(paint)('user', clip(turns.join('  →  '), 200))),
    ...saved.withheld.slice(0, OTHERS_LISTED).map(({ id, why }) => oneLine(`Not saved: ${id}, since ${why}.`)),
    '',
  ];
}

function tallyLines(report: Report, paint: Paint): string[] {
  const { summary } = report;
  const list = (counts: Record<string, number>): string =>
    oneLine(
      Object.entries(counts)
        .map(([name, count]) => `${count} ${name}`)
        .join(', '),
    );
  return [
    ...(summary.findings_total > 0
      ? [
          `${plural(summary.findings_total, 'finding')}: ${list(summary.by_severity)}`,
          paint('gray', list(summary.by_kind)),
        ]
      : []),
    ...remarks(report).map(oneLine),
  ];
}

/** The report for a terminal or a log. A long one has the verdict at both ends. */
/** A block to paste keeps its lines. Any other notice may hold an agent's text, and gets one. */
function linesOfNotice(notice: string): string {
  const [sentence = '', block] = notice.split('\ntools:\n');
  const entries = block?.split('\n').map((line) => `  ${oneLine(line).trim()}`);
  return entries ? [oneLine(sentence), '', 'tools:', ...entries].join('\n') : oneLine(notice);
}

export function renderTerminal(report: Report, { color = false } = {}): string {
  const paint: Paint = (style, text) => (color ? styleText(style, text, { validateStream: false }) : text);
  const { run, verdict, worst_failures: worst } = report;
  const verdictLine = `${paint(VERDICT_STYLE[verdict], verdict.toUpperCase())}  ${headline(report)}`;
  const details = [
    ...worst.flatMap((result, index) => failureLines(result, index + 1, paint)),
    ...otherFailureLines(
      rankFailures(report.results).slice(worst.length),
      worst.length > 0 ? 'Also failed' : 'Failed',
      paint,
    ),
    ...changeLines(report, paint),
    ...reasonLines(report, paint),
    ...report.notices.flatMap((notice) => [`${paint('yellow', 'Note:')} ${linesOfNotice(notice)}`, '']),
  ];
  return [
    verdictLine,
    paint('gray', `Target ${oneLine(run.target)}, seed ${run.seed}, ${(run.duration_ms / 1000).toFixed(1)} s`),
    ...tallyLines(report, paint),
    '',
    ...details,
    ...(worst.length > 0 ? [verdictLine, ''] : []),
  ].join('\n');
}
