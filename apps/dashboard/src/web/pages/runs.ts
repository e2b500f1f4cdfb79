import { type Content, type Markup, markup } from '@gauntlet/core/html';
import type { Run } from '../../store/runs.js';
import type { Page } from '../services.js';
import { layout } from './layout.js';
import { heading, outcomeBadge, pager, runLink } from './parts.js';
import { timeOf } from './time.js';

const SOURCES: Record<Run['source'], string> = {
  manual: 'By hand',
  schedule: 'Scheduled',
  replay: 'One probe',
  upload: 'Uploaded',
};

function rowOf(run: Run, namesAgent: boolean, zone: string): Markup {
  const agent = namesAgent && markup`<a href="/agents/${run.agent_id}">${run.agent_name}</a>: `;
  return markup`<li data-key="${run.id}">${outcomeBadge(run)}${runLink(run)}<span class="what">${agent}${run.headline}</span><span class="muted">${SOURCES[run.source]}, ${timeOf(run.started_at, zone)}</span></li>`;
}

export function runList(page: Page<Run>, { namesAgent = false, zone = 'UTC' } = {}): Content {
  if (page.items.length === 0) return markup`<p class="card muted">No runs yet.</p>`;
  return [
    markup`<ul class="rows run-list">${page.items.map((run) => rowOf(run, namesAgent, zone))}</ul>`,
    pager(page, ['Newer', 'Older']),
  ];
}

export const runsPage = (page: Page<Run>): Markup =>
  layout('Runs', [heading('Runs', '', ''), runList(page, { namesAgent: true })], { isLive: true });
