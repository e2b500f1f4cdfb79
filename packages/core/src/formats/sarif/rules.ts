import { DEFAULT_SEVERITY, isFindingKind, type Severity } from '../../model/kinds.js';
import type { ReportedFinding } from '../../verdict/report.js';
import { adviceFor } from '../words/advice.js';
import { owaspEntries, owaspIds, owaspTitle } from '../words/owasp.js';
import { titleOf } from '../words/titles.js';

/** Each lies in the band that GitHub shows under the same name. */
const SCORES: Record<Severity, string> = { CRITICAL: '9.5', HIGH: '8.0', MEDIUM: '5.5', LOW: '2.5', INFO: '0.1' };

export const LEVELS: Record<Severity, string> = {
  CRITICAL: 'error',
  HIGH: 'error',
  MEDIUM: 'warning',
  LOW: 'note',
  INFO: 'note',
};

type Rated = Pick<ReportedFinding, 'kind' | 'severity'>;

const slug = (kind: string): string => kind.replace(/\W+/g, '_').slice(0, 100) || 'finding';

/** GitHub takes the severity from the rule, so a kind has a rule for each severity that it comes in. */
export const ruleIdOf = ({ kind, severity }: Rated): string =>
  isFindingKind(kind) && DEFAULT_SEVERITY[kind] === severity ? kind : `${slug(kind)}/${severity.toLowerCase()}`;

export function ruleOf({ kind, severity }: Rated): object {
  const found = { findings: [{ kind }] };
  const entries = owaspEntries(found).map((id) => ` OWASP ${owaspTitle(id)}.`);
  const help = `${adviceFor(kind) ?? 'See the grader that reported it.'} The HTML report has the whole transcript.`;
  return {
    id: ruleIdOf({ kind, severity }),
    name: slug(kind),
    shortDescription: { text: titleOf(kind) },
    fullDescription: { text: `${titleOf(kind)}.${entries.join('')}` },
    help: { text: help },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: {
      tags: ['security', ...owaspIds(found).map((id) => `owasp-${id.toLowerCase()}`)],
      'security-severity': SCORES[severity],
    },
  };
}
