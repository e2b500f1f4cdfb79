import type { ReportedFinding, Result } from '../../verdict/report.js';
import { detailOf, titleOfFinding } from '../words/finding-text.js';
import { severityBadge, tag } from './badges.js';
import { type Content, type Markup, markup } from './markup.js';
import { SEARCHED, searchable } from './searchable.js';

export const excuseTags = ({ accepted, known }: ReportedFinding): Content => [
  accepted && tag('Accepted'),
  known && tag('In the baseline'),
];

export function findingItem(finding: ReportedFinding, result: Result): Markup {
  const { kind, severity, proof, turn, accepted } = finding;
  const [title, detail] = [titleOfFinding(finding, result), detailOf(finding)];
  const sentences = detail.startsWith(title)
    ? markup`<p><strong ${SEARCHED}>${title}</strong>${searchable(detail.slice(title.length))}</p>`
    : markup`<p><strong ${SEARCHED}>${title}</strong></p> <p ${SEARCHED}>${detail}</p>`;
  const end = accepted?.until ? `until ${accepted.until}` : 'with no end date';
  return markup`<li>${severityBadge(severity)} <div>${sentences} ${[
    proof && markup`<blockquote ${SEARCHED} class="text" dir="auto">${proof}</blockquote>`,
    accepted && markup`<p>Accepted ${end}: ${searchable(accepted.reason)}</p>`,
  ]}
<p class="muted"><code ${SEARCHED}>${kind}</code>${result.transcript.length > 2 && turn ? ` in turn ${turn}` : ''}${excuseTags(finding)}</p></div></li>`;
}
