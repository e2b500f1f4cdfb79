import { plural } from '@gauntlet/core/hosting';
import { addressOf, type Content, type Markup, markup, severityBadge, tag, toneOf } from '@gauntlet/core/html';
import type { Mark, ProbeHistory } from '../../runs/history.js';
import type { Run } from '../../store/runs.js';
import { outcomeText, runLink, toneOfRun } from './parts.js';
import { timeOf, timeText } from './time.js';

const ROWS_SHOWN = 200;

/** So that colour is not the only sign. */
const SIGNS = { passed: '✓', failed: '✕', inconclusive: '?', not_exercised: '–', unchecked: '○' };

const UNCHECKED = 'not checked for its earlier failure';

const STATES = { fixed: 'Passed again', removed: 'No longer tested', unchecked: 'No longer checked for this failure' };

export interface History {
  /** Oldest first. */
  columns: Run[];
  probes: ProbeHistory[];
}

function cellOf(probeId: string, run: Run, mark: Mark | undefined): Markup {
  if (!mark) return markup`<td data-key="${run.id}"></td>`;
  const { status, severity } = mark;
  const [tone, name] =
    status === 'unchecked' ? ['not_exercised', UNCHECKED] : [toneOf({ status, severity }), status.replace('_', ' ')];
  return markup`<td data-key="${run.id}"><a class="cell ${tone}" href="/runs/${run.id}${addressOf(probeId)}" aria-label="${name}" title="${severity ?? name}">${SIGNS[status]}</a></td>`;
}

function stateOf({ state, failingSince: since }: ProbeHistory, zone: string): Markup {
  if (!since) return markup`<small>${state !== 'failing' && STATES[state]}</small>`;
  return markup`<small>Failing since${since.isStored && markup` ${runLink(since)}`}</small> ${timeOf(since.at, zone)}`;
}

function rowOf(history: ProbeHistory, columns: Run[], zone: string): Markup {
  const { probeId, marks, severity, hasRegressed, isFlaky } = history;
  const tags = [hasRegressed && tag('Regressed', 'fail'), isFlaky && tag('Flaky', 'medium')];
  const cells = columns.map((run, index) => cellOf(probeId, run, marks[index]));
  return markup`<tr data-key="${probeId}"><th scope="row">${severity && severityBadge(severity)} <span class="probe">${probeId}</span>${tags} <span class="since">${stateOf(history, zone)}</span></th>${cells}</tr>`;
}

export function probeGrid({ columns, probes }: History, zone: string): Content {
  if (columns.length === 0) return undefined;
  const heads = columns.map(
    (run) =>
      markup`<th scope="col" data-key="${run.id}"><a class="${toneOfRun(run)}" href="/runs/${run.id}" title="${timeText(run.started_at, zone)}: ${outcomeText(run)}">${run.id}</a></th>`,
  );
  const rows = probes.slice(0, ROWS_SHOWN).map((history) => rowOf(history, columns, zone));
  const table = markup`<div class="card grid" tabindex="0" role="region" aria-label="Probes by run"><table><thead><tr><th scope="col">Probe</th>${heads}</tr></thead><tbody>${rows}</tbody></table></div>`;
  const note =
    probes.length === 0
      ? 'No probe failed in these runs.'
      : `${plural(probes.length, 'probe')} failed${probes.length > ROWS_SHOWN ? `; the first ${ROWS_SHOWN} are shown` : ''}. The newest run is last, and each cell opens its result.`;
  const key =
    probes.some(({ marks }) => marks.some((mark) => mark?.status === 'unchecked')) &&
    ` ${SIGNS.unchecked} marks a run without the canary or check that had found the failure.`;
  return markup`<section class="stack" data-key="grid"><div class="title"><h2>Probes by run</h2><p class="muted">${note}${key}</p></div>${probes.length > 0 && table}</section>`;
}
