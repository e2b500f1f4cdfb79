import { SEVERITIES } from '../../model/kinds.js';
import type { Changes, Report, Result } from '../../verdict/report.js';
import { owaspOf, owaspTitle } from '../owasp.js';
import { STATUS_NAMES } from './badges.js';
import { type Content, type Markup, markup } from './markup.js';

export type Filter = 'status' | 'severity' | 'category' | 'owasp' | 'change';

export const CHANGE_NAMES: Record<keyof Changes, string> = {
  new: 'New',
  still_failing: 'Still failing',
  fixed: 'Fixed',
};

/** Any name as one word, so that an attribute can hold a list of them. */
const word = (name: string): string => `-${encodeURIComponent(name.toWellFormed())}`;

/** What the script filters a result by. Each attribute is named after its filter. */
export function filterAttributes(result: Result, change: keyof Changes | undefined): Markup {
  const owasp = owaspOf(result);
  const severities = [...new Set(result.findings.map(({ severity }) => word(severity)))].join(' ');
  return markup`data-status="${word(result.status)}" data-severity="${severities}" data-category="${word(result.category)}" data-owasp="${owasp && word(owasp)}" data-change="${change && word(change)}"`;
}

/** Leads to the results, and with the script narrows them to this value. */
export const filterLink = (filter: Filter, value: string, content: Content): Markup =>
  markup`<a href="#results" data-filter="${filter}" data-value="${word(value)}">${content}</a>`;

function select(filter: Filter, label: string, choices: [value: string, name: string][]): Content {
  const options = choices.map(([value, name]) => markup`<option value="${word(value)}">${name}</option>`);
  return (
    options.length > 0 &&
    markup`<label><span>${label}</span><select name="${filter}"><option value="">All</option>${options}</select></label>`
  );
}

/** Hidden until the script, which it needs, has started. */
export function filterForm({ results, baseline }: Report): Markup {
  const choices = (values: (string | undefined)[], nameOf: (value: string) => string = String): [string, string][] =>
    [...new Set(values)].filter((value) => value !== undefined).map((value) => [value, nameOf(value)]);
  return markup`<form class="filters" role="search" autocomplete="off" hidden>
<label class="search"><span>Search</span><input type="search" name="text" placeholder="Probe, message, tool, finding"></label>
${[
  select('status', 'Status', Object.entries(STATUS_NAMES)),
  select('severity', 'Severity', choices([...SEVERITIES])),
  select('category', 'Category', choices(results.map(({ category }) => category).sort())),
  select('owasp', 'OWASP', choices(results.map(owaspOf).sort(), owaspTitle)),
  baseline && select('change', 'Change', Object.entries(CHANGE_NAMES)),
]}
<button type="reset">Clear</button></form>`;
}
