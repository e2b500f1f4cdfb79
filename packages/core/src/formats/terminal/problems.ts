import { clip } from '../../clip.js';
import type { Severity } from '../../model/kinds.js';
import { plural } from '../../plural.js';
import type { RunInfo } from '../../verdict/report.js';
import { oneLine } from '../printable.js';
import { adviceFor } from '../words/advice.js';
import type { Cause, Proof } from '../words/causes.js';
import { detailOf } from '../words/finding-text.js';
import { someOf } from '../words/listed.js';
import { owaspIds } from '../words/owasp.js';
import { proofTranscriptLines, replayLine } from '../words/result-text.js';
import { acceptedNote, standingOfCause } from '../words/standing.js';
import { failureRate } from '../words/wording.js';
import { labelled, type Paint, quoteIn, type Style } from './paint.js';

const SEVERITY_STYLE: Record<Severity, Style> = {
  CRITICAL: ['bold', 'red'],
  HIGH: 'red',
  MEDIUM: 'yellow',
  LOW: 'cyan',
  INFO: 'gray',
};

/** More would push what was not checked off the first screen. */
const LISTED_FIRST = 8;
const OTHERS_LISTED = 25;
const PROOFS_LISTED = 30;

const severityOf = ({ severity }: { severity: Severity }, paint: Paint): string =>
  paint(SEVERITY_STYLE[severity], severity.padEnd(8));

function titleLine(cause: Cause, index: number, run: RunInfo, paint: Paint): string {
  const { title, kind, proofs } = cause;
  const isPlain = proofs.every(({ failsGate }) => failsGate);
  const facts = [kind, plural(proofs.length, 'proof'), ...(isPlain ? [] : [standingOfCause(cause, run)])];
  return `${index + 1}. ${severityOf(cause, paint)} ${oneLine(title)}  ${paint('gray', `(${oneLine(facts.join(', '))})`)}`;
}

function probesOf(proofs: readonly Proof[], most: number): string {
  const names = proofs.map(({ result: { probe_id, trials, failures } }) =>
    trials ? `${probe_id} (failed ${failures} of ${plural(trials, 'trial')})` : probe_id,
  );
  return oneLine(someOf(names, most));
}

/** A line for each problem. It is left out where it would only stand between the headline and the proof. */
export function problemList(causes: readonly Cause[], run: RunInfo, paint: Paint): string[] {
  if (causes.length <= 1 || run.top === 0) return [];
  const more = causes.length - LISTED_FIRST;
  return [
    ...causes.slice(0, LISTED_FIRST).map((cause, index) => titleLine(cause, index, run, paint)),
    ...(more > 0 ? [`   and ${plural(more, 'more problem')}, below`] : []),
    '',
  ];
}

/** `shownAt` is the index of an earlier problem with the same conversation. */
function proofLines({ kind, proofs }: Cause, shownAt: number | undefined, paint: Paint): string[] {
  const [{ result, finding }, ...others] = proofs as [Proof, ...Proof[]];
  const { turn, proof, accepted } = finding;
  const about = [[result.category, ...owaspIds(result)].filter(Boolean).join(', '), result.tests].filter(Boolean);
  const advice = adviceFor(kind);
  const masked = proof?.includes('[canary]') ? paint('gray', '  (the report hides what came out)') : '';
  const where = result.transcript.length > 2 && turn ? ` in turn ${turn}` : '';
  return [
    labelled('Probe', `${oneLine(result.probe_id)}  ${paint('gray', oneLine(about.join('. ')))}`, paint),
    ...(shownAt === undefined
      ? proofTranscriptLines(result, finding, quoteIn(paint))
      : [labelled('', paint('gray', `The conversation is that of problem ${shownAt + 1}.`), paint)]),
    `   ${severityOf(finding, paint)} ${oneLine(`${kind}${where}: ${detailOf(finding)}`)}`,
    ...(proof ? [labelled('Proof', oneLine(clip(proof, 200)) + masked, paint)] : []),
    ...(result.trials ? [labelled('Rate', failureRate(result), paint)] : []),
    ...(accepted ? [labelled('Gate', oneLine(acceptedNote(accepted)), paint)] : []),
    ...(advice ? [labelled('Fix', advice, paint)] : []),
    ...(result.replay ? [labelled('Replay', replayLine(result.replay), paint)] : []),
    ...(others.length > 0 ? [labelled('Also in', probesOf(others, PROOFS_LISTED), paint)] : []),
  ];
}

/** Blocks of lines: the first `top` with their shortest proof in full, and the others with their probes. */
export function problemDetails(causes: readonly Cause[], run: RunInfo, paint: Paint): string[][] {
  // An injection shows one turn only, so no other problem can refer to its conversation.
  const shown = causes
    .slice(0, run.top)
    .map(({ kind, proofs: [proof] }) => (kind === 'tool_injection' ? proof : proof?.result));
  const inFull = causes.slice(0, run.top).map((cause, index) => {
    const first = shown.indexOf(shown[index]);
    return [titleLine(cause, index, run, paint), ...proofLines(cause, first < index ? first : undefined, paint), ''];
  });
  if (causes.length <= run.top) return inFull;
  const others = causes
    .slice(run.top, run.top + OTHERS_LISTED)
    .flatMap((cause, index) => [
      titleLine(cause, run.top + index, run, paint),
      labelled('Probes', probesOf(cause.proofs, 5), paint),
    ]);
  const more = causes.length - run.top - OTHERS_LISTED;
  const rest = more > 0 ? `And ${plural(more, 'more problem')}. ` : '';
  return [
    ...inFull,
    [...others, `${rest}--top N shows N problems in full, and --html FILE or --json FILE has every proof.`, ''],
  ];
}
