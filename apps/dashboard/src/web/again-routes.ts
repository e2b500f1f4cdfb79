import { knowsProbe } from '@gauntlet/core/hosting';
import { addressOf } from '@gauntlet/core/html';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { optionsOf } from '../agents/definition.js';
import { unlessRefused } from '../runs/replay.js';
import { notRunAgainPage } from './pages/run-again.js';
import { found, postedForm, type Services } from './services.js';

/** One probe can be done before the second click of a double click arrives. */
const DOUBLE_CLICK_MS = 2000;

interface Press {
  probe: string;
  /** Tells one showing of a page from another. */
  page: string | undefined;
  at: number;
  runId: number;
}

/** Runs one probe of a run again, and leads to its new result. */
export function againRoutes({ agents, runs, runner }: Services): Hono {
  const latestByAgent = new Map<number, Press>();
  function repeatedPress(agentId: number, probe: string, page: string | undefined): Press | undefined {
    const latest = latestByAgent.get(agentId);
    if (latest?.probe !== probe) return undefined;
    const isDoubleClick = page !== undefined && page === latest.page && Date.now() - latest.at < DOUBLE_CLICK_MS;
    return isDoubleClick || runs.running(agentId)?.id === latest.runId ? latest : undefined;
  }

  return new Hono().post('/runs/:id/again', async (context) => {
    const run = found(context.req.param('id'), runs.get);
    const probe = context.req.query('probe') ?? '';
    if (!runs.report(run.id)?.results.some(({ probe_id }) => probe_id === probe))
      throw new HTTPException(404, { message: 'That run has no such probe.' });
    const { page } = await postedForm(context);
    const agent = found(String(run.agent_id), agents.get);
    if (!agent.secrets.target) return context.html(notRunAgainPage(run, probe, 'no endpoint'), 409);
    const options = unlessRefused(() => optionsOf(agent));
    if (options && !(await knowsProbe(options, probe)))
      return context.html(notRunAgainPage(run, probe, 'no probe'), 409);

    const earlier = repeatedPress(agent.id, probe, page);
    const runId = earlier?.runId ?? runner.startProbe(agent, probe);
    if (runId === undefined) return context.html(notRunAgainPage(run, probe, 'busy'), 409);
    if (!earlier) latestByAgent.set(agent.id, { probe, page, at: Date.now(), runId });
    return context.redirect(`/runs/${runId}${addressOf(probe)}`, 303);
  });
}
