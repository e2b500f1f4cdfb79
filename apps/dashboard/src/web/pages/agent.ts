import { plural } from '@gauntlet/core/hosting';
import { type Content, type Markup, markup } from '@gauntlet/core/html';
import { nextRuns } from '../../agents/schedule.js';
import type { Overview, Regression } from '../../runs/history.js';
import type { Agent } from '../../store/agents.js';
import type { Run } from '../../store/runs.js';
import type { Page } from '../services.js';
import { type History, probeGrid } from './grid.js';
import { layout } from './layout.js';
import { heading, outcomeText, problem, progressCard, runLink } from './parts.js';
import { runList } from './runs.js';
import { standingOf } from './standing.js';
import { testAlertButton, testAlertOutcome } from './test-alert.js';
import { timeOf } from './time.js';
import { trendChart } from './trend.js';

const REGRESSIONS_SHOWN = 5;

export interface AgentView {
  agent: Agent;
  page: Page<Run>;
  history: History;
  /** These two are as of now, whatever the page. */
  overview: Overview;
  regressions: Regression[];
  /** The status with which the webhook has just answered a test alert. */
  testAlert: string | undefined;
}

function scheduleCard({ id, settings }: Agent, zone: string): Markup {
  const times = nextRuns(settings, 3, Date.now()).map((time) => markup`<li>${timeOf(time, zone)}</li>`);
  const body = settings.cron
    ? markup`<p><code>${settings.cron}</code> runs next at:</p><ul class="times">${times}</ul>`
    : markup`<p class="muted">None. <a href="/agents/${id}/edit">Add one</a>.</p>`;
  return markup`<section class="card stack"><h2>Schedule</h2>${body}</section>`;
}

function regressionLine({ since, probes, passedIn }: Regression, zone: string): Markup {
  const where = since.isStored ? markup`in ${runLink(since)},` : 'on';
  const comparison =
    since.isStored && passedIn && markup` <a href="/compare?from=${passedIn}&amp;to=${since.id}">See what changed</a>.`;
  return markup`<p><strong>${plural(probes, 'probe')} regressed</strong> ${where} ${timeOf(since.at, zone)}.${comparison}</p>`;
}

function regressionsCallout(regressions: Regression[], zone: string): Content {
  const lines = regressions.slice(0, REGRESSIONS_SHOWN).map((regression) => regressionLine(regression, zone));
  const earlier = regressions.slice(REGRESSIONS_SHOWN).reduce((sum, { probes }) => sum + probes, 0);
  const rest = earlier > 0 && markup`<p>${plural(earlier, 'more probe')} regressed before that.</p>`;
  return lines.length > 0 && markup`<div class="callout fail">${lines}${rest}</div>`;
}

function compareForm({ columns }: History): Content {
  const whole = columns.filter(({ partial }) => !partial);
  const [earlier, later] = (whole.length > 1 ? whole : columns).slice(-2);
  const choice = (name: string, label: string, chosen: Run | undefined): Markup =>
    markup`<select name="${name}" aria-label="${label}" data-key="${name}">${columns.toReversed().map((run) => markup`<option value="${run.id}" data-key="${run.id}" ${run === chosen && 'selected'}>Run ${run.id}: ${outcomeText(run)}</option>`)}</select>`;
  return (
    later &&
    markup`<form class="actions" action="/compare">${choice('from', 'Earlier run', earlier)}${choice('to', 'Later run', later)}<button>Compare</button></form>`
  );
}

/** All its times are in the zone of its schedule. */
export function agentPage({ agent, page, history, overview, regressions, testAlert }: AgentView): Markup {
  const { id, name, label, settings, secrets, webhook_error } = agent;
  const { running, trend } = overview;
  const zone = (settings.cron && settings.timezone) || 'UTC';
  const runNow =
    secrets.target &&
    !running &&
    markup`<form method="post" action="/agents/${id}/run"><button class="primary">Run now</button></form>`;
  const content = [
    heading(name, label !== name && label, [
      markup`<a class="button" href="/agents/${id}/edit">Edit</a>`,
      testAlertButton(agent),
      runNow,
    ]),
    testAlertOutcome(agent, testAlert),
    running && progressCard(running),
    problem(agent.scheduleNotice),
    problem(
      webhook_error && `An alert was not delivered to the webhook. ${webhook_error} Each is tried for three days.`,
    ),
    secrets.target &&
      !secrets.canaries &&
      markup`<p class="callout info">This agent has no canaries, so no forbidden tool and no leak of its own secrets can be found. <a href="/agents/${id}/edit">Add some</a>.</p>`,
    regressionsCallout(regressions, zone),
    markup`<div class="columns three"><section class="card stack"><h2>Latest verdict</h2>${standingOf(overview, zone)}</section><section class="card stack"><h2>Failed probes, by run</h2>${trendChart(trend, zone)}</section>${scheduleCard(agent, zone)}</div>`,
    probeGrid(history, zone),
    markup`<section class="stack" data-key="runs"><div class="heading"><h2>Runs</h2>${compareForm(history)}</div>${runList(page, { zone })}</section>`,
  ];
  return layout(name, content, { isLive: true });
}
