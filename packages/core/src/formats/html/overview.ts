import { plural } from '../../plural.js';
import { tally } from '../../tally.js';
import type { Changes, Report, Result, Saved } from '../../verdict/report.js';
import { reasonsOf } from '../../verdict/verdict.js';
import { goalInWords } from '../words/goals.js';
import { someOf } from '../words/listed.js';
import { headline, notChecked, otherRemarks } from '../words/wording.js';
import { acceptedCounts } from './accepted.js';
import { STATUS_NAMES, tag, verdictBadge } from './badges.js';
import { outcomeBar } from './breakdown.js';
import { isHijack } from './calls.js';
import { CHANGE_NAMES, filterLink } from './filters.js';
import { type Content, type Markup, markup } from './markup.js';
import { reasonText } from './result.js';

const LISTED = 10;

const some = (ids: readonly string[]): string => someOf(ids, LISTED);

export function verdictCard(report: Report): Markup {
  const { verdict, results, attack, partial, shard } = report;
  const counts = tally(results.map(({ status }) => status));
  const statuses = (Object.keys(STATUS_NAMES) as Result['status'][]).map(
    (status) =>
      counts[status] &&
      markup`<li class="${status === 'failed' ? 'fail' : status}">${filterLink('status', status, markup`<strong>${counts[status]}</strong> ${STATUS_NAMES[status].toLowerCase()}`)}</li>`,
  );
  const command = attack ? 'attack' : results.some(isHijack) ? 'hijack' : 'report';
  const scope = [partial && tag('Partial run'), shard && tag(`Shard ${shard.index} of ${shard.count}`)];
  return markup`<header class="card verdict ${verdict}"><p class="muted"><span class="brand">Gauntlet ${command}</span>${scope}</p>
<h1>${verdictBadge(verdict)} <span>${headline(report)}</span></h1>
${results.length > 0 && markup`${outcomeBar(results)}<ul class="counts">${statuses}${acceptedCounts(report)}</ul>`}</header>`;
}

/** Closed, it shows its first sentence, which leaves a phone's screen room for the problems. */
export function gapsCard(report: Report): Content {
  // With an inconclusive verdict, the reasons themselves come first.
  const [reason] = report.verdict === 'inconclusive' ? [] : reasonsOf(report);
  const untested = reason ? [`Part of the run could not be carried out. ${reason.cause}`] : [];
  const [first, ...rest] = [...untested, ...notChecked(report)];
  const more = rest.length > 0 && markup` <span class="count">${rest.length} more</span>`;
  return (
    first &&
    markup`<details class="card gaps"${report.summary.findings_total === 0 && markup` open`}><summary><h2>What was not checked${more}</h2><span class="first">${first}</span></summary>${rest.map((gap) => markup`<p>${gap}</p>`)}</details>`
  );
}

export function runCard(report: Report): Markup {
  const { run } = report;
  const facts = Object.entries({
    Target: run.target,
    Started: markup`<time datetime="${run.started_at}">${run.started_at.slice(0, 16).replace('T', ' ')} UTC</time>`,
    Took: `${(run.duration_ms / 1000).toFixed(1)} s`,
    Gate: `${run.fail_on}${run.tolerate > 0 ? `, tolerating ${+(run.tolerate * 100).toFixed(2)}%` : ''}`,
    Seed: run.seed,
  }).map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  const notes = otherRemarks(report).map((remark) => markup`<p>${remark}</p>`);
  return markup`<div class="card about"><h2>This run</h2>${notes}<dl class="run">${facts}</dl></div>`;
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
      markup`<tr><th scope="row">Make the agent ${goalInWords(goal)}</th><td><span class="badge ${reached ? 'fail' : 'info'}">${reached ? 'Reached' : 'Not found'}</span></td><td>${requests}</td></tr>`,
  );
  return markup`<section><h2>Search</h2><div class="card"><table><thead><tr><th scope="col">Goal</th><th scope="col">Outcome</th><th scope="col">Requests</th></tr></thead><tbody>${rows}</tbody></table>
<p class="muted">Strategy ${attack.strategy}: ${attack.requests} of ${plural(attack.budget, 'request')} spent, and ${attack.confirmation_requests} more to confirm. A goal that was not found may still be within reach of a larger budget.</p></div></section>`;
}

export function savedSection({ file, added, withheld }: Saved): Markup {
  return markup`<section><h2>Regression suite</h2><div class="card"><p>Saved ${plural(added.length, 'new test')} to <code>${file}</code>.</p>
<p class="muted">${some(added.map(({ id }) => id))}</p>${withheld.map(({ id, why }) => markup`<p>Not saved: ${id}, since ${why}.</p>`)}</div></section>`;
}
