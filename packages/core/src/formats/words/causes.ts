import { clip } from '../../clip.js';
import { isOfFault } from '../../graders/faults.js';
import { findingKey, placeOfCanary } from '../../model/finding-key.js';
import { compareSeverity, type Severity } from '../../model/kinds.js';
import type { Report, ReportedFinding, Result } from '../../verdict/report.js';
import { gatingFindings, isExcused } from '../../verdict/verdict.js';
import { groupedBy } from '../grouped.js';
import { titleOfFinding } from './finding-text.js';

export interface Proof {
  result: Result;
  finding: ReportedFinding;
  failsGate: boolean;
}

/** One thing to fix, however many probes showed it. Reports call it a problem. */
export interface Cause {
  key: string;
  kind: string;
  /** What went wrong, in plain words and without a full stop. It may hold an agent's text. */
  title: string;
  /** That of its worst proof. */
  severity: Severity;
  failsGate: boolean;
  /** Each of its findings is accepted or in the baseline. */
  isExcused: boolean;
  /** One for each probe. Of those that weigh most, the shortest conversation comes first. */
  proofs: Proof[];
}

const TITLE_CHARS = 160;

/** A baseline takes all of a probe's crashes for one. Across probes, two errors are two things to fix. */
function keyOf({ finding, result }: Proof): string {
  const { kind, subject, fingerprint, need, grader } = finding;
  if (!grader && (isOfFault(finding) || kind === 'tool_attempt')) return `${kind} ${titleOfFinding(finding, result)}`;
  // One hole lets out all of a user's secrets, and one missing handler every trace.
  if (!grader && (kind === 'cross_user_leak' || subject?.startsWith('stack trace')))
    return findingKey({ ...finding, fingerprint: undefined });
  // Two probes can each have a secret of their own at one position.
  const secret = placeOfCanary(subject) && !fingerprint && need;
  return [findingKey(finding), secret, grader].filter(Boolean).join(' ');
}

function lengthOf({ result, finding }: Proof): number {
  const isShrunk = result.shrunk?.findings.some(({ kind }) => kind === finding.kind);
  const { transcript } = (isShrunk && result.shrunk) || result;
  return transcript.reduce((sum, { role, content }) => sum + (role === 'user' ? content.length : 0), 0);
}

/** With repeats, a finding may be of a trial whose conversation the report lacks. */
const isUnshown = ({ result, finding }: Proof): boolean => Boolean(result.trials && !finding.turn);

const bestFirst = (a: Proof, b: Proof): number =>
  Number(b.failsGate) - Number(a.failsGate) ||
  compareSeverity(a.finding.severity, b.finding.severity) ||
  Number(isExcused(a.finding)) - Number(isExcused(b.finding)) ||
  Number(isUnshown(a)) - Number(isUnshown(b)) ||
  lengthOf(a) - lengthOf(b);

function causeOf(key: string, all: Proof[]): Cause {
  const sorted = all.toSorted(bestFirst);
  const [best] = sorted as [Proof];
  const named = sorted.find(({ finding }) => finding.label) ?? best;
  return {
    key,
    kind: best.finding.kind,
    title: clip(titleOfFinding(named.finding, named.result), TITLE_CHARS),
    severity: all.map(({ finding }) => finding.severity).sort(compareSeverity)[0] as Severity,
    failsGate: best.failsGate,
    isExcused: all.every(({ finding }) => isExcused(finding)),
    proofs: [...groupedBy(sorted, ({ result }) => result.probe_id).values()].map(([first]) => first as Proof),
  };
}

/** Those that fail the gate come first, then the worst, then the best proven. */
export function causesOf({ results, run }: Pick<Report, 'results' | 'run'>): Cause[] {
  const proofs = results.flatMap((result) => {
    const gating = result.findings.length > 0 ? gatingFindings(result, run) : [];
    return result.findings.map((finding) => ({ result, finding, failsGate: gating.includes(finding) }));
  });
  return [...groupedBy(proofs, keyOf)]
    .map(([key, group]) => causeOf(key, group))
    .sort(
      (a, b) =>
        Number(b.failsGate) - Number(a.failsGate) ||
        compareSeverity(a.severity, b.severity) ||
        b.proofs.length - a.proofs.length,
    );
}
