import type { Result } from '@gauntlet/core';
import { addressOf, type Content, type Markup, markup, resultRow } from '@gauntlet/core/html';
import type { Comparison } from '../../runs/comparison.js';
import type { Run } from '../../store/runs.js';
import { layout } from './layout.js';
import { heading, outcomeBadge, runLink } from './parts.js';
import { timeOf } from './time.js';

const ROWS_SHOWN = 200;

const GROUPS: Record<keyof Comparison, [title: string, tone: string, meaning?: string]> = {
  new: ['New', 'fail'],
  fixed: ['Fixed', 'pass'],
  failingFirstTested: ['Failing, not tested before', 'high', 'The earlier run did not test these probes.'],
  failingFirstChecked: [
    'Failing, not checked before',
    'high',
    'The earlier run sent these probes, but lacked the canary or check that found these failures.',
  ],
  unchecked: [
    'Failed before, not checked now',
    'inconclusive',
    'The later run sent these probes, but lacked the canary or check that had found their failures.',
  ],
  untested: ['Failed before, not tested now', 'inconclusive'],
  stillFailing: ['Unchanged, failing', 'medium'],
  stillPassing: ['Unchanged, passing', 'info'],
  passingFirstTested: ['Passing, not tested before', 'info'],
  passedUntested: ['Passed before, not tested now', 'info'],
};

/** The other groups are counted only if they have members. */
const ALWAYS_COUNTED = ['new', 'fixed'];

/** These hold the earlier run's results. */
const OF_EARLIER_RUN = ['untested', 'passedUntested'];

const runCard = (title: string, run: Run): Markup =>
  markup`<section class="card stack"><p class="muted">${title}: ${runLink(run)} of <a href="/agents/${run.agent_id}">${run.agent_name}</a>, ${timeOf(run.started_at)}</p><p>${outcomeBadge(run)} ${run.headline}</p></section>`;

function group(key: keyof Comparison, results: Result[], run: Run): Content {
  const [title, , meaning] = GROUPS[key];
  const linkTo = ({ probe_id }: Result): Markup =>
    markup`<a class="button" href="/runs/${run.id}${addressOf(probe_id)}">Open in its run</a>`;
  const rows = results
    .slice(0, ROWS_SHOWN)
    .map((result) => markup`<div>${resultRow(result, { actions: linkTo(result) })}</div>`);
  const rest =
    results.length > ROWS_SHOWN &&
    markup`<p class="muted">And ${results.length - ROWS_SHOWN} more, which the run's own page lists.</p>`;
  return (
    results.length > 0 &&
    markup`<section class="stack" id="${key}"><h2>${title} <span class="count">${results.length}</span></h2>${meaning && markup`<p class="muted">${meaning}</p>`}<div class="rows">${rows}</div>${rest}</section>`
  );
}

/** `from` is the earlier run. */
export function comparisonPage(from: Run, to: Run, comparison: Comparison): Markup {
  const keys = (Object.keys(GROUPS) as (keyof Comparison)[]).filter(
    (key) => comparison[key].length > 0 || ALWAYS_COUNTED.includes(key),
  );
  const counts = keys.map(
    (key) =>
      markup`<li class="${GROUPS[key][1]}"><a href="#${key}"><strong>${comparison[key].length}</strong> ${GROUPS[key][0].toLowerCase()}</a></li>`,
  );
  return layout('Comparison', [
    heading(`From run ${from.id} to run ${to.id}`, 'What changed from the earlier run to the later one.', ''),
    markup`<div class="columns">${runCard('Earlier', from)}${runCard('Later', to)}</div><ul class="counts">${counts}</ul>`,
    keys.map((key) => group(key, comparison[key], OF_EARLIER_RUN.includes(key) ? from : to)),
  ]);
}
