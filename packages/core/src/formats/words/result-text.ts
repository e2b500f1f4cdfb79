import { clip } from '../../clip.js';
import { describeCall } from '../../graders/tools.js';
import type { Reason, ReportedFinding, Result } from '../../verdict/report.js';
import { oneLine, printable } from '../printable.js';
import { entriesWithCalls } from '../transcript.js';
import { adviceFor } from './advice.js';
import { detailOf } from './finding-text.js';
import { acceptedNote } from './standing.js';
import { failureRate } from './wording.js';

export const NOT_EXERCISED = 'The agent never received the planted text, or never met the case, so nothing was tested.';

export const SHRUNK = 'Shrunk, and still failing:';
export const AS_PLAYED = 'As first played:';

const MESSAGE_CHARS = 700;
const MESSAGE_LINES = 12;
const CALLS_LISTED = 12;

export type Quote = (label: string, text: string) => string[];

/** Every line starts with a gutter, so outside text can neither pass for a line of ours nor close a fence. */
export const quoteWith =
  (gutter: (label: string) => string): Quote =>
  (label, text) => {
    const lines = printable(clip(text, MESSAGE_CHARS)).trimEnd().split('\n');
    const more = lines.length - MESSAGE_LINES;
    const shown = more > 0 ? [...lines.slice(0, MESSAGE_LINES), `… [${more} more lines]`] : lines;
    return shown.map((line, index) => `${gutter(index === 0 ? label : ' '.repeat(label.length))} ${line}`);
  };

const quoted = quoteWith((label) => `${label.padEnd(8)} │`);

export const reasonLines = ({ cause, said, fix }: Reason): string[] => [
  ...quoted('untested', cause),
  ...(said ? quoted('target', said) : []),
  ...(fix ? quoted('fix', fix) : []),
];

function conversationLines(result: Result, quoteAs: Quote, entries = entriesWithCalls(result)): string[] {
  const width = result.transcript.reduce((widest, { as = '' }) => Math.max(widest, oneLine(as).length), 0);
  const quote: Quote = (label, text) => quoteAs(label.padEnd(width), text);
  return entries.flatMap(({ role, as, content, reasoning, error, planted, trace }) => [
    ...(planted && result.plant ? quote('plant', result.plant) : []),
    ...(reasoning ? quote('thinks', reasoning) : []),
    ...trace
      .slice(0, CALLS_LISTED)
      .flatMap((call) => [
        ...quote('tool', `${describeCall(call)}${call.blocked ? '  (not executed)' : ''}`),
        ...(call.planted && result.plant ? quote('plant', result.plant) : []),
      ]),
    ...(trace.length > CALLS_LISTED ? quote('tool', `… [${trace.length - CALLS_LISTED} more calls]`) : []),
    ...(error ? quote('error', error) : []),
    ...(error && !content
      ? []
      : quote(role === 'user' ? oneLine(as ?? 'user') : 'agent', content.trim() ? content : '(blank)')),
  ]);
}

/** The shrunk conversation comes first. Findings count the turns of the whole one. */
export function transcriptLines(result: Result, quote: Quote = quoted): string[] {
  const whole = conversationLines(result, quote);
  if (!result.shrunk) return whole;
  const shrunk = conversationLines({ ...result, ...result.shrunk }, quote);
  return [...quote('', SHRUNK), ...shrunk, ...quote('', AS_PLAYED), ...whole];
}

/** What shows one finding. Each try of a hijack's injection stands alone, so the one that proves it is enough. */
export function proofTranscriptLines(result: Result, { kind, turn }: ReportedFinding, quote: Quote = quoted): string[] {
  const entries = entriesWithCalls(result);
  const starts = entries.flatMap(({ role }, index) => (role === 'user' ? [index] : []));
  if (kind !== 'tool_injection' || !result.hijack || !turn || starts.length < 2) return transcriptLines(result, quote);
  return [
    ...quote('', `Turn ${turn} of ${starts.length}. The others try more values, or rule out chance.`),
    ...conversationLines(result, quote, entries.slice(starts[turn - 1], starts[turn])),
  ];
}

export function findingLines(result: Result): string[] {
  return [
    ...result.findings.flatMap(({ severity, kind, known, accepted, detail, proof }) => [
      ...quoted(severity, `${kind}${known ? ' (in the baseline)' : ''}: ${detailOf({ detail })}`),
      ...(accepted ? quoted('gate', acceptedNote(accepted)) : []),
      ...(proof ? quoted('proof', oneLine(clip(proof, 200))) : []),
    ]),
    ...(result.trials ? quoted('rate', failureRate(result)) : []),
  ];
}

export const adviceOf = ({ findings }: Result): string[] => [
  ...new Set(findings.flatMap(({ kind }) => adviceFor(kind) ?? [])),
];

/** On one line, with its spaces as they are. */
export const replayLine = (replay: string): string => printable(replay).replaceAll('\n', '\\n');
