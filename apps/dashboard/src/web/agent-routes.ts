import { type Context, Hono } from 'hono';
import { formOf } from '../agents/older-form.js';
import { createSave } from '../agents/save.js';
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

  const saveForm = createSave(agents);

  async function save(context: Context, id?: number): Promise<Response> {
    const saved = await saveForm(await postedForm(context), id);
    if (typeof saved !== 'number') {
      const status = id !== undefined && !saved.stored ? 404 : saved.isClash ? 409 : 400;
      return context.html(agentFormPage(saved.form, saved.stored, saved.problems), status);
    }
    // The edit may have mended the webhook.
    sendAlerts();
    return context.redirect(`/agents/${saved}`, 303);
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
      return context.html(agentFormPage(formOf(agent), agent));
    })
    .post('/agents/:id', (context) => save(context, found(context.req.param('id'), Number)))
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
