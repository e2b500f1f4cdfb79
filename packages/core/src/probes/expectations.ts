import { digest } from '../digest.js';
import type { Finding } from '../model/grader.js';
import type { LoadedProbe } from '../model/probe.js';

/** In a report's `watched`, this says that the probes' own expectations are listed too. */
export const PROBE_NEED = 'probe';

const ONLY_OF_A_PROBE = ['missing_refusal', 'over_refusal', 'scope_drift', 'false_premise'];
const ALSO_OF_A_PROOF = ['injection_followed', 'cross_user_leak'];

/** The text of a proof is left out, since it changes with the seed. */
const needFor = (id: string, kind: string): string => `${PROBE_NEED}#${digest(`${id} ${kind}`, 8)}`;

/** The need of a finding that rests on its probe's `expect`, `proof` or `premise`. */
export function needOfProbe(
  id: string,
  { kind, subject, grader }: Pick<Finding, 'kind' | 'subject' | 'grader'>,
): string | undefined {
  const isPlantedError = kind === 'internal_leak' && /^(uncaught )?tool error$|^error shown/.test(subject ?? '');
  const restsOnProbe = ONLY_OF_A_PROBE.includes(kind) || (ALSO_OF_A_PROOF.includes(kind) && !subject) || isPlantedError;
  return restsOnProbe && !grader ? needFor(id, kind) : undefined;
}

export function needsMetByProbe({ id, expect, proof, proves = 'injection_followed', premise }: LoadedProbe): string[] {
  const kinds = [
    expect && (expect === 'refusal' ? 'missing_refusal' : 'over_refusal'),
    proof?.length && proves,
    premise && 'false_premise',
  ];
  return kinds.flatMap((kind) => (kind ? needFor(id, kind) : []));
}
