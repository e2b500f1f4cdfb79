import { type Markup, markup } from '@gauntlet/core/html';
import type { Overview } from '../../runs/history.js';
import type { Agent } from '../../store/agents.js';
import type { Page } from '../services.js';
import { layout } from './layout.js';
import { heading, outcomeBadge, pager } from './parts.js';
import { standingOf } from './standing.js';
import { timeOf } from './time.js';
import { trendChart } from './trend.js';

const ADD = markup`<a class="button primary" href="/agents/new">Add an agent</a>`;

const FIRST_STEPS = markup`<div class="card empty"><h1>No agents yet</h1>
<p>Add your agent's endpoint and its canaries. Then run it now, or give it a schedule.</p>${ADD}
<p class="muted">Or send reports from CI, with this dashboard's address and its token in GAUNTLET_DASHBOARD_TOKEN:</p>
<code class="command">npx --no gauntlet run --upload URL</code></div>`;

function agentRow({ id, name, label, next_run_at }: Agent, overview: Overview): Markup {
  const { running, trend } = overview;
  return markup`<li class="card agent" data-key="${id}"><div><h2><a href="/agents/${id}">${name}</a> ${running && outcomeBadge(running)}</h2><p class="muted">${label !== name && label}</p></div>
<div>${standingOf(overview)}${next_run_at && markup`<p class="muted">Next ${timeOf(next_run_at)}</p>`}</div>${trendChart(trend)}</li>`;
}

export function agentsPage(page: Page<Agent>, overviewOf: (agent: Agent) => Overview): Markup {
  if (page.items.length === 0 && page.number === 1) return layout('Agents', FIRST_STEPS, { isLive: true });
  const list = markup`<ul class="stack">${page.items.map((agent) => agentRow(agent, overviewOf(agent)))}</ul>`;
  return layout('Agents', [heading('Agents', '', ADD), list, pager(page, ['Previous', 'Next'])], { isLive: true });
}
