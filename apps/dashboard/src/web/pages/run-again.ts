import { randomUUID } from 'node:crypto';
import type { Result } from '@gauntlet/core';
import { addressOf, type Content, type Markup, markup } from '@gauntlet/core/html';
import type { Run } from '../../store/runs.js';
import { layout } from './layout.js';

/** Such results come from commands that the dashboard does not run. */
const MADE_ELSEWHERE = ['attack', 'hijack', 'persona'];

const againForm = ({ id }: Run, probe: string, label: string): Markup =>
  markup`<form method="post" action="/runs/${id}/again${addressOf(probe)}"><input type="hidden" name="page" value="${randomUUID()}"><button>${label}</button></form>`;

export function runAgainButton(run: Run, { probe_id, status, category }: Result): Content {
  const isForeign = run.source === 'upload' && MADE_ELSEWHERE.includes(category);
  const isOffered = status === 'failed' || run.source === 'replay';
  return isOffered && !isForeign && againForm(run, probe_id, 'Run this probe again');
}

const OBSTACLES = {
  'no endpoint': 'This agent has no endpoint, so the dashboard cannot reach it. Edit the agent to give it one.',
  'no probe':
    'This agent no longer has that probe. It was removed, was made from canaries or users that have changed, or came with an upload. Edit the agent to add it.',
  busy: 'Another run of this agent is under way, and an agent has one run at a time. Try again when it has ended.',
};

export function notRunAgainPage(run: Run, probe: string, obstacle: keyof typeof OBSTACLES): Markup {
  const agent = `/agents/${run.agent_id}`;
  const remedy =
    obstacle === 'busy'
      ? [againForm(run, probe, 'Try again'), markup`<a class="button" href="${agent}">See the run under way</a>`]
      : markup`<a class="button" href="${agent}/edit">Edit the agent</a>`;
  return layout(
    'Not run again',
    markup`<div class="card empty"><h1>${probe} was not run again</h1><p role="alert">${OBSTACLES[obstacle]}</p>
<div class="actions">${remedy}<a class="button" href="/runs/${run.id}${addressOf(probe)}">Back to the result</a></div></div>`,
  );
}
