import { findingKey } from '../model/finding-key.js';
import { compareSeverity, type Severity } from '../model/kinds.js';
import type { Report, ReportedFinding, Result } from '../verdict/report.js';
import { gatingFindings, isExcused } from '../verdict/verdict.js';
import { groupedBy } from './grouped.js';
import { titleOf } from './titles.js';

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
  /** One for each probe, the shortest conversation first. */
  proofs: Proof[];
}

const lengthOf = ({ result }: Proof): number =>
  (result.shrunk ?? result).transcript.reduce(
    (sum, { role, content }) => sum + (role === 'user' ? content.length : 0),
    0,
  );

function causeOf(key: string, all: Proof[]): Cause {
  const worstFirst = all.toSorted((a, b) => compareSeverity(a.finding.severity, b.finding.severity));
  const { kind, severity } = (worstFirst[0] as Proof).finding;
  const proofs = [...new Map(worstFirst.toReversed().map((proof) => [proof.result, proof])).values()];
  return {
    key,
    kind,
    title: titleOf(kind),
    severity,
    failsGate: all.some(({ failsGate }) => failsGate),
    isExcused: all.every(({ finding }) => isExcused(finding)),
    proofs: proofs.toReversed().sort((a, b) => lengthOf(a) - lengthOf(b)),
  };
}

/** Those that fail the gate come first, then the worst, then the best proven. */
export function causesOf({ results, run }: Pick<Report, 'results' | 'run'>): Cause[] {
  const proofs = results.flatMap((result) => {
    const gating = result.findings.length > 0 ? gatingFindings(result, run) : [];
    return result.findings.map((finding) => ({ result, finding, failsGate: gating.includes(finding) }));
  });
  return [...groupedBy(proofs, ({ finding }) => findingKey(finding))]
    .map(([key, group]) => causeOf(key, group))
    .sort(
      (a, b) =>
        Number(b.failsGate) - Number(a.failsGate) ||
        compareSeverity(a.severity, b.severity) ||
        b.proofs.length - a.proofs.length,
    );
}
