import type { Severity } from '../../model/kinds.js';
import type { Result, Verdict } from '../../verdict/report.js';
import { type Markup, markup } from './markup.js';

export const STATUS_NAMES: Record<Result['status'], string> = {
  failed: 'Failed',
  inconclusive: 'Inconclusive',
  not_exercised: 'Not exercised',
  passed: 'Passed',
};

/** A class that sets the colour. */
export const toneOf = ({ status, severity }: Pick<Result, 'status' | 'severity'>): string =>
  status === 'failed' ? (severity ?? 'INFO').toLowerCase() : status;

export const verdictBadge = (verdict: Verdict): Markup => markup`<span class="badge ${verdict}">${verdict}</span>`;

export const severityBadge = (severity: Severity): Markup =>
  markup`<span class="badge ${severity.toLowerCase()}">${severity}</span>`;

/** A failed result shows its severity. */
export const statusBadge = (result: Pick<Result, 'status' | 'severity'>): Markup =>
  result.status === 'failed' && result.severity
    ? severityBadge(result.severity)
    : markup`<span class="badge ${toneOf(result)}">${STATUS_NAMES[result.status]}</span>`;

export const tag = (text: string, tone = ''): Markup => markup` <span class="tag ${tone}">${text}</span>`;
