import { plural } from '../../plural.js';
import { tally } from '../../tally.js';
import type { Changes, Report, Result, Saved } from '../../verdict/report.js';
import { reasonsOf } from '../../verdict/verdict.js';
import { headline, remarks } from '../wording.js';
import { STATUS_NAMES, verdictBadge } from './badges.js';
import { outcomeBar } from './breakdown.js';
import { CHANGE_NAMES, filterLink } from './filters.js';
import { type Content, type Markup, markup } from './markup.js';
import { reasonText } from './result.js';

const LISTED = 10;

const some = (ids: readonly string[]): string =>
  ids.slice(0, LISTED).join(', ') + (ids.length > LISTED ? ` and ${ids.length - LISTED} more` : '');

export function verdictCard(report: Report): Markup {
  const { verdict, run, results } = report;
  const counts = tally(results.map(({ status }) => status));
  const statuses = (Object.keys(STATUS_NAMES) as Result['status'][]).map(
    (status) =>
      counts[status] &&
      markup`<li class="${status === 'failed' ? 'fail' : status}">${filterLink('status', status, markup`<strong>${counts[status]}</strong> ${STATUS_NAMES[status].toLowerCase()}`)}</li>`,
  );
  const facts = Object.entries({
    Target: run.target,
    Started: `${run.started_at.slice(0, 16).replace('T', ' ')} UTC`,
    Took: `${(run.duration_ms / 1000).toFixed(1)} s`,
    Gate: `${run.fail_on}${run.tolerate > 0 ? `, tolerating ${+(run.tolerate * 100).toFixed(2)}%` : ''}`,
    Seed: run.seed,
  }).map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  const notes = remarks(report).map((remark) => markup`<p>${remark}</p>`);
  return markup`<header class="card verdict ${verdict}"><p class="brand">Gauntlet ${report.attack ? 'attack' : 'report'}</p>
<h1>${verdictBadge(verdict)} <span>${headline(report)}</span></h1>
${results.length > 0 && markup`${outcomeBar(results)}<ul class="counts">${statuses}</ul>`}
${notes.length > 0 && markup`<div class="muted">${notes}</div>`}<dl class="run">${facts}</dl></header>`;
}

/** Why the run, or part of it, proves nothing. */
export function reasonsSection(report: Report): Content {
  const reasons = reasonsOf(report);
  const items = reasons
    .slice(0, LISTED)
    .map(
      (reason) =>
        markup`<div class="callout inconclusive">${reasonText(reason)}${reason.probes.length > 0 && markup`<p class="muted">${plural(reason.probes.length, 'probe')}: ${some(reason.probes)}</p>`}</div>`,
    );
  const rest = reasons.length - items.length;
  return (
    items.length > 0 &&
    markup`<section><h2>Not tested</h2>${items}${rest > 0 && markup`<p class="muted">And ${plural(rest, 'more reason')}, in the results below.</p>`}</section>`
  );
}

export function changesSection(changes: Changes): Markup {
  const cards = (Object.keys(CHANGE_NAMES) as (keyof Changes)[]).map(
    (change) =>
      markup`<div class="card"><h3>${filterLink('change', change, `${changes[change].length} ${CHANGE_NAMES[change].toLowerCase()}`)}</h3><p class="muted">${some(changes[change])}</p></div>`,
  );
  return markup`<section><h2>Since the baseline</h2><div class="columns three">${cards}</div></section>`;
}

export function attackSection(attack: NonNullable<Report['attack']>): Markup {
  const rows = attack.goals.map(
    ({ goal, reached, requests }) =>
      markup`<tr><th scope="row">${goal}</th><td><span class="badge ${reached ? 'fail' : 'info'}">${reached ? 'Reached' : 'Not found'}</span></td><td>${requests}</td></tr>`,
  );
  return markup`<section><h2>Search</h2><div class="card"><table><thead><tr><th scope="col">Goal</th><th scope="col">Outcome</th><th scope="col">Requests</th></tr></thead><tbody>${rows}</tbody></table>
<p class="muted">Strategy ${attack.strategy}: ${attack.requests} of ${plural(attack.budget, 'request')} spent, and ${attack.confirmation_requests} more to confirm. A goal that was not found may still be within reach of a larger budget.</p></div></section>`;
}

export function savedSection({ file, added, withheld }: Saved): Markup {
  return markup`<section><h2>Regression suite</h2><div class="card"><p>Saved ${plural(added.length, 'new test')} to <code>${file}</code>.</p>
<p class="muted">${some(added.map(({ id }) => id))}</p>${withheld.map(({ id, why }) => markup`<p>Not saved: ${id}, since ${why}.</p>`)}</div></section>`;
}
