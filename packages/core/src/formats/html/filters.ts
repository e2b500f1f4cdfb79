import { digest } from '../../digest.js';
import { SEVERITIES } from '../../model/kinds.js';
import type { Changes, Report, Result } from '../../verdict/report.js';
import type { Cause } from '../words/causes.js';
import { owaspEntries, owaspTitle } from '../words/owasp.js';
import { encoded } from './address.js';
import { STATUS_NAMES } from './badges.js';
import { type Content, type Markup, markup } from './markup.js';

export type Filter = 'problem' | 'status' | 'severity' | 'category' | 'owasp' | 'change';

export const CHANGE_NAMES: Record<keyof Changes, string> = {
  new: 'New',
  still_failing: 'Still failing',
  fixed: 'Fixed',
};

/** Even an empty name is a word, so that an attribute can hold a list of them. */
const word = (name: string): string => `-${encoded(name)}`;

const words = (names: string[]): string => [...new Set(names)].map(word).join(' ');

/** Short, and the same in every run that has the problem. */
export const idOfProblem = (key: string): string => digest(key, 10);

/** What the script finds and filters a result by. Each attribute is named after its key in the address. */
export function filterAttributes(result: Result, change: keyof Changes | undefined, problemIds: string[]): Markup {
  const { probe_id, status, category, findings } = result;
  const severities = words(findings.map(({ severity }) => severity));
  return markup`data-probe="${encoded(probe_id)}" data-problem="${words(problemIds)}" data-status="${word(status)}" data-severity="${severities}" data-category="${word(category)}" data-owasp="${words(owaspEntries(result))}" data-change="${change && word(change)}"`;
}

/** Leads to the results, and with the script narrows them to this value. */
export const filterLink = (filter: Filter, value: string, content: Content): Markup =>
  markup`<a data-go href="?${filter}=${encoded(value)}#results">${content}</a>`;

function select(filter: Filter, label: string, choices: [value: string, name: string][]): Content {
  const options = choices.map(([value, name]) => markup`<option value="${word(value)}">${name}</option>`);
  return (
    options.length > 0 &&
    markup`<label><span>${label}</span><select name="${filter}"><option value="">All</option>${options}</select></label>`
  );
}

/** Hidden until the script, which it needs, has started. */
export function filterForm({ results, baseline }: Report, causes: readonly Cause[]): Markup {
  const choices = (values: (string | undefined)[], nameOf: (value: string) => string = String): [string, string][] =>
    [...new Set(values)].filter((value) => value !== undefined).map((value) => [value, nameOf(value)]);
  return markup`<form class="filters" role="search" autocomplete="off" hidden>
<label class="search"><span>Search</span><input type="search" name="q" placeholder="Words of a message, call or finding"></label>
${[
  select(
    'problem',
    'Problem',
    causes.map(({ key, title }) => [idOfProblem(key), title]),
  ),
  select('status', 'Status', Object.entries(STATUS_NAMES)),
  select('severity', 'Severity', choices([...SEVERITIES])),
  select('category', 'Category', choices(results.map(({ category }) => category).sort())),
  select('owasp', 'OWASP', choices(results.flatMap(owaspEntries).sort(), owaspTitle)),
  baseline && select('change', 'Change', Object.entries(CHANGE_NAMES)),
]}
<button type="reset">Clear</button></form>`;
}
