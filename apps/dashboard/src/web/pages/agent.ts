import { plural } from '@gauntlet/core/hosting';
import { type Content, type Markup, markup } from '@gauntlet/core/html';
import { nextRuns } from '../../agents/schedule.js';
import type { Agent } from '../../store/agents.js';
import type { Run } from '../../store/runs.js';
import type { Page } from '../services.js';
import { type History, probeGrid } from './grid.js';
import { layout } from './layout.js';
import { heading, latestVerdict, outcomeBadge, problem, progressCard, runLink, timeOf, timeText } from './parts.js';
import { runList } from './runs.js';
import { trendChart } from './trend.js';

export interface AgentView {
  agent: Agent;
  page: Page<Run>;
  history: History;
  /** Newest first, whatever the page. */
  recent: Run[];
  running: Run | undefined;
}

function latestCard(recent: Run[]): Markup {
  const latest = latestVerdict(recent);
  const verdict =
    latest &&
    markup`<p>${outcomeBadge(latest)} ${latest.headline}</p><p class="muted">${runLink(latest)}, ${timeOf(latest.started_at)}</p>`;
  return markup`<section class="card stack"><h2>Latest verdict</h2>${verdict ?? markup`<p class="muted">None yet.</p>`}</section>`;
}

function scheduleCard({ id, settings }: Agent): Markup {
  const times = nextRuns(settings, 3, Date.now()).map((time) => markup`<li>${timeText(time, settings.timezone)}</li>`);
  const body = settings.cron
    ? markup`<p><code>${settings.cron}</code> runs next at:</p><ul class="times">${times}</ul>`
    : markup`<p class="muted">None. <a href="/agents/${id}/edit">Add one</a>.</p>`;
  return markup`<section class="card stack"><h2>Schedule</h2>${body}</section>`;
}

/** Names the latest run in which probes that had passed began to fail. */
function regressions({ columns, probes }: History): Content {
  const start = probes.find(({ hasRegressed }) => hasRegressed)?.failingSince;
  const earlier =
    start &&
    columns.slice(0, columns.indexOf(start)).findLast(({ outcome }) => outcome === 'pass' || outcome === 'fail');
  if (!start || !earlier) return undefined;
  const count = probes.filter(({ hasRegressed, failingSince }) => hasRegressed && failingSince === start).length;
  return markup`<p class="callout fail"><strong>${plural(count, 'probe')} regressed</strong> in ${runLink(start)}, ${timeOf(start.started_at)}. <a href="/compare?from=${earlier.id}&amp;to=${start.id}">See what changed</a>.</p>`;
}

function compareForm({ columns }: History): Content {
  const choice = (name: string, label: string, chosen: Run | undefined): Markup =>
    markup`<select name="${name}" aria-label="${label}">${columns.toReversed().map((run) => markup`<option value="${run.id}" ${run === chosen && 'selected'}>Run ${run.id}: ${run.outcome}</option>`)}</select>`;
  return (
    columns.length > 1 &&
    markup`<form class="actions" action="/compare">${choice('from', 'Earlier run', columns.at(-2))}${choice('to', 'Later run', columns.at(-1))}<button>Compare</button></form>`
  );
}

export function agentPage({ agent, page, history, recent, running }: AgentView): Markup {
  const { id, name, label, secrets, webhook_error } = agent;
  const runNow =
    secrets.target &&
    !running &&
    markup`<form method="post" action="/agents/${id}/run"><button class="primary">Run now</button></form>`;
  return layout(name, [
    heading(name, label !== name && label, [markup`<a class="button" href="/agents/${id}/edit">Edit</a>`, runNow]),
    running && progressCard(running),
    problem(
      webhook_error && `An alert was not delivered to the webhook. ${webhook_error} Each is tried for three days.`,
    ),
    secrets.target &&
      !secrets.canaries &&
      markup`<p class="callout info">This agent has no canaries, so no forbidden tool and no leak of its own secrets can be found. <a href="/agents/${id}/edit">Add some</a>.</p>`,
    page.number === 1 && regressions(history),
    markup`<div class="columns three">${latestCard(recent)}<section class="card stack"><h2>Failed probes, by run</h2>${trendChart(recent)}</section>${scheduleCard(agent)}</div>`,
    probeGrid(history),
    markup`<section class="stack"><div class="heading"><h2>Runs</h2>${compareForm(history)}</div>${runList(page)}</section>`,
  ]);
}
