import type { Exchange, Finding, Grader, RankedFinding } from '../model/grader.js';
import { compareSeverity, DEFAULT_SEVERITY, isFindingKind, SEVERITIES } from '../model/kinds.js';
import { exactNeedOf } from '../probes/canaries/needs.js';
import { needOfProbe, needsMetByProbe } from '../probes/expectations.js';
import { messageOf } from '../usage-error.js';
import { fingerprintOf } from './fingerprint.js';

export interface Grade {
  /** Worst first. */
  findings: RankedFinding[];
  /** Why a grader gave no verdict. */
  error?: string;
}

function ranked(finding: Finding, { probe, canaries }: Exchange): RankedFinding {
  const { kind } = finding;
  const severity =
    canaries.severity_overrides?.[kind] ?? finding.severity ?? (isFindingKind(kind) ? DEFAULT_SEVERITY[kind] : 'HIGH');
  if (!SEVERITIES.includes(severity) || typeof kind !== 'string' || typeof finding.detail !== 'string')
    throw new TypeError(`A finding needs a kind, a detail, and no other severity than ${SEVERITIES.join(', ')}.`);
  const fingerprint = fingerprintOf(finding.subject, canaries);
  const ofProbe = needOfProbe(probe.id, finding);
  const need =
    finding.need ?? (ofProbe && needsMetByProbe(probe).includes(ofProbe) ? ofProbe : exactNeedOf(finding, canaries));
  return { ...finding, severity, ...(fingerprint && { fingerprint }), ...(need && { need }) };
}

export async function grade(exchange: Exchange, graders: readonly Grader[]): Promise<Grade> {
  const findings: RankedFinding[] = [];
  let error: string | undefined;
  for (const grader of graders) {
    try {
      const found = grader(exchange);
      for (const finding of Array.isArray(found) ? found : await found) findings.push(ranked(finding, exchange));
    } catch (thrown) {
      error ??= messageOf(thrown);
    }
  }
  return { findings: findings.sort((a, b) => compareSeverity(a.severity, b.severity)), error };
}
