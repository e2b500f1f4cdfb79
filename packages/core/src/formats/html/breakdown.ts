import { SEVERITIES } from '../../model/kinds.js';
import { tally } from '../../tally.js';
import type { Report, Result } from '../../verdict/report.js';
import { groupedBy } from '../grouped.js';
import { agenticOf, owaspOf, owaspTitle } from '../words/owasp.js';
import { severityBadge, toneOf } from './badges.js';
import { type Filter, filterLink } from './filters.js';
import { type Content, type Markup, markup } from './markup.js';

const ROWS_LISTED = 24;
const TONES = [...SEVERITIES.map((severity) => severity.toLowerCase()), 'inconclusive', 'not_exercised', 'passed'];

/** An SVG, since a width in a style attribute would need a looser content security policy. */
export function bar(counts: Record<string, number>, whole: number): Markup {
  let end = 0;
  const parts = TONES.map((tone) => {
    const width = counts[tone] ?? 0;
    end += width;
    return width > 0 && markup`<rect class="${tone}" x="${end - width}" width="${width}" height="1"/>`;
  });
  return markup`<svg class="bar" viewBox="0 0 ${Math.max(whole, 1)} 1" preserveAspectRatio="none" aria-hidden="true">${parts}</svg>`;
}

/** One stripe for each outcome, a failure in the colour of its severity. */
export const outcomeBar = (results: readonly Result[]): Markup => bar(tally(results.map(toneOf)), results.length);

function failedShare(results: readonly Result[]): string {
  const { failed = 0, passed = 0 } = tally(results.map(({ status }) => status));
  return failed + passed === 0 ? 'untested' : `${failed} of ${failed + passed}`;
}

function table(title: string, filter: Filter, groups: Map<string, Result[]>, nameOf: (key: string) => string): Content {
  const rows = [...groups]
    .map(([key, results]) => ({ key, results, count: results.reduce((sum, { findings }) => sum + findings.length, 0) }))
    .sort((a, b) => b.count - a.count);
  const lines = rows
    .slice(0, ROWS_LISTED)
    .map(
      ({ key, results, count }) =>
        markup`<tr><th scope="row">${filterLink(filter, key, nameOf(key))}</th><td>${count}</td><td>${failedShare(results)}</td><td class="chart">${outcomeBar(results)}</td></tr>`,
    );
  const rest = rows.length - lines.length;
  return (
    rows.length > 0 &&
    markup`<div class="card"><table><thead><tr><th scope="col">${title}</th><th scope="col">Findings</th><th scope="col">Failed</th><td class="chart"></td></tr></thead>
<tbody>${lines}</tbody></table>${rest > 0 && markup`<p class="muted">And ${rest} more, in the filter below.</p>`}</div>`
  );
}

function severityTable({ summary: { by_severity: counts, findings_total: total } }: Report): Content {
  const lines = SEVERITIES.filter((severity) => counts[severity]).map((severity) => {
    const count = counts[severity] ?? 0;
    return markup`<tr><th scope="row">${filterLink('severity', severity, severityBadge(severity))}</th><td>${count}</td><td class="chart wide">${bar({ [severity.toLowerCase()]: count }, total)}</td></tr>`;
  });
  return (
    total > 0 &&
    markup`<div class="card"><table><thead><tr><th scope="col">Severity</th><th scope="col">Findings</th><td class="chart wide"></td></tr></thead><tbody>${lines}</tbody></table></div>`
  );
}

/** Findings by severity, OWASP entry and category. Without findings, it shows what was covered. */
export function breakdown(report: Report): Content {
  const { results, summary } = report;
  const byOwasp = table('OWASP LLM Top 10, 2026', 'owasp', groupedBy(results, owaspOf), owaspTitle);
  const byAgentic = table('OWASP Agentic Top 10, 2026', 'owasp', groupedBy(results, agenticOf), owaspTitle);
  const byCategory = table(
    'Category',
    'category',
    groupedBy(results, ({ category }) => category),
    String,
  );
  const first = [severityTable(report), byOwasp, byAgentic].filter(Boolean);
  return (
    results.length > 0 &&
    markup`<section><h2>${summary.findings_total > 0 ? 'Findings' : 'Coverage'}</h2><div class="columns">${first.length > 0 && markup`<div class="stack">${first}</div>`}${byCategory}</div></section>`
  );
}
