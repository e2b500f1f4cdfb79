import { UsageError } from '@gauntlet/core';
import { type Context, Hono } from 'hono';
import { draftOf } from '../agents/form.js';
import { overviewOf, probeHistories, regressionsOf } from '../runs/history.js';
import type { Agent } from '../store/agents.js';
import { agentPage } from './pages/agent.js';
import { agentFormPage } from './pages/agent-form.js';
import { agentsPage } from './pages/agents.js';
import { found, pageOf, postedForm, type Services } from './services.js';

const AGENTS_PER_PAGE = 25;
const RUNS_PER_PAGE = 20;

export function agentRoutes({ agents, runs, runner, sendAlerts }: Services): Hono {
  const agentOf = (context: Context): Agent => found(context.req.param('id'), agents.get);

  async function save(context: Context, stored?: Agent): Promise<Response> {
    const form = await postedForm(context);
    try {
      const draft = await draftOf(form, stored, Date.now());
      if ((agents.named(draft.name)?.id ?? stored?.id) !== stored?.id)
        throw new UsageError('Another agent has that name.');
      if (stored) agents.update(stored.id, draft);
      // The edit may have mended the webhook.
      sendAlerts();
      return context.redirect(`/agents/${stored?.id ?? agents.add(draft)}`, 303);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return context.html(agentFormPage(form, stored, error.message), 400);
    }
  }

  return new Hono()
    .get('/', (context) =>
      context.html(agentsPage(pageOf(context, AGENTS_PER_PAGE, agents.page), ({ id }) => overviewOf(id, runs))),
    )
    .get('/agents/new', (context) => context.html(agentFormPage({})))
    .post('/agents', (context) => save(context))
    .get('/agents/:id', (context) => {
      const agent = agentOf(context);
      const page = pageOf(context, RUNS_PER_PAGE, (limit, offset) => runs.page(limit, offset, agent.id));
      const columns = page.items.filter(({ probes }) => probes > 0).reverse();
      const history = { columns, probes: probeHistories(columns, runs) };
      return context.html(
        agentPage({
          agent,
          page,
          history,
          overview: overviewOf(agent.id, runs),
          regressions: regressionsOf(agent.id, runs),
          testAlert: context.req.query('test-alert'),
        }),
      );
    })
    .get('/agents/:id/edit', (context) => {
      const agent = agentOf(context);
      return context.html(agentFormPage({ name: agent.name, ...agent.settings }, agent));
    })
    .post('/agents/:id', (context) => save(context, agentOf(context)))
    .post('/agents/:id/run', (context) => {
      const agent = agentOf(context);
      runner.start(agent, 'manual');
      return context.redirect(`/agents/${agent.id}`, 303);
    })
    .post('/agents/:id/delete', async (context) => {
      const { id } = agentOf(context);
      if (!(await postedForm(context)).sure) return context.redirect(`/agents/${id}/edit`, 303);
      runner.cancel(runs.running(id)?.id ?? 0);
      agents.remove(id);
      return context.redirect('/', 303);
    });
}
