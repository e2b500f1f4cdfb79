import { fingerprintOf } from '../../graders/fingerprint.js';
import { addCanaries, type Canaries } from '../../model/canaries.js';
import { placeOfCanary } from '../../model/finding-key.js';
import { needOf } from '../../probes/canaries/needs.js';
import type { Mask } from '../../secrets/mask-turns.js';
import { createRedactor } from '../redactor.js';
import type { ReportedFinding, Result } from '../report.js';

const FIRST = 'never_output_substrings[0]';
const MOST_PIECES = 24;
const MOST_SHOWN = 200;

/** The proof of a leak is the secret itself, if the run had --reveal. */
function shownBy(findings: readonly ReportedFinding[]): string[] {
  const proofs = findings
    .filter(({ kind, subject }) => placeOfCanary(subject) || kind === 'cross_user_leak')
    .flatMap(({ proof }) => (proof?.trim() && !/\[(canary|credential)\]/.test(proof) ? [proof] : []));
  return [...new Set(proofs)].sort((a, b) => a.length - b.length).slice(0, MOST_SHOWN);
}

/** The runs of words in a text that have the fingerprint of a leaked secret. The tag spares most the slow hash. */
function fingerprintedIn(text: string, findings: readonly ReportedFinding[]): string[] {
  const needs = new Set(findings.map(({ need }) => need));
  const fingerprints = new Set(findings.flatMap(({ fingerprint }) => fingerprint ?? []));
  const pieces = text.match(/[\p{L}\p{N}]+|./gsu) ?? [];
  const runs = pieces.flatMap((_, start) =>
    pieces.slice(start, start + MOST_PIECES).map((__, more) => pieces.slice(start, start + more + 1).join('')),
  );
  return [...new Set(runs)].filter((run) => {
    const canaries = { never_output_substrings: [run] };
    return (
      needs.has(needOf({ kind: 'data_leak', subject: FIRST, detail: '' }, canaries)) &&
      fingerprints.has(fingerprintOf(FIRST, canaries) ?? '')
    );
  });
}

/** For a command that has a saved report, and perhaps not its canaries. `typed` is searched for the leaked secrets. */
export function maskOfKnownSecrets(
  results: readonly Result[],
  typed: readonly string[],
  { canaries = {}, credentials = [] }: { canaries?: Canaries; credentials?: string[] } = {},
): Mask {
  const findings = results.flatMap((result) => result.findings);
  const found = [...shownBy(findings), ...[...new Set(typed)].flatMap((text) => fingerprintedIn(text, findings))];
  const all = addCanaries(canaries, { never_output_substrings: found });
  return createRedactor({ canaries: all, probes: [], credentials, reveal: false }).hiding;
}
