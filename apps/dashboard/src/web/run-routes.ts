import type { Report } from '@gauntlet/core';
import { type Context, Hono } from 'hono';
import { compare } from '../runs/comparison.js';
import { passedBlindly, withReplayLines } from '../runs/replay.js';
import type { Agent } from '../store/agents.js';
import type { Run } from '../store/runs.js';
import { againRoutes } from './again-routes.js';
import { comparisonPage } from './pages/comparison.js';
import { runPage } from './pages/run.js';
import { runsPage } from './pages/runs.js';
import { found, pageOf, type Services } from './services.js';
import { suiteRoutes, suitesOfRun } from './suite-routes.js';

const RUNS_PER_PAGE = 50;

const inOrder = (a: Run, b: Run): [earlier: Run, later: Run] =>
  (a.started_at - b.started_at || a.id - b.id) > 0 ? [b, a] : [a, b];

export function runRoutes(services: Services): Hono {
  const { agents, runs, runner } = services;
  const runOf = (context: Context): Run => found(context.req.param('id'), runs.get);
  const reportOf = ({ id }: Run): Report => found(String(id), runs.report);

  /** The first release stored no Replay lines. */
  function shownReport(run: Run, agent: Agent): Report | undefined {
    const report = runs.report(run.id);
    return run.source !== 'upload' && report?.run.target === agent.label ? withReplayLines(report, agent) : report;
  }

  /** A run of one probe has too little to compare a whole run with. */
  function previousOf(run: Run): Run | undefined {
    let previous = runs.before(run, ['pass', 'fail']);
    while (previous?.partial) previous = runs.before(previous, ['pass', 'fail']);
    return previous;
  }

  return new Hono()
    .get('/runs', (context) => context.html(runsPage(pageOf(context, RUNS_PER_PAGE, runs.page))))
    .get('/runs/:id', (context) => {
      const run = runOf(context);
      const agent = found(String(run.agent_id), agents.get);
      const report = shownReport(run, agent);
      const suites = report && suitesOfRun(report, agent);
      const hasEndpoint = Boolean(agent.secrets.target);
      const isBlind = report !== undefined && passedBlindly(run, report, runs);
      return context.html(runPage({ run, report, suites, previous: previousOf(run), hasEndpoint, isBlind }));
    })
    .post('/runs/:id/cancel', (context) => {
      const run = runOf(context);
      runner.cancel(run.id);
      return context.redirect(`/agents/${run.agent_id}`, 303);
    })
    .get('/compare', (context) => {
      const chosen = (name: string): Run => found(context.req.query(name), runs.get);
      const [from, to] = inOrder(chosen('from'), chosen('to'));
      return context.html(comparisonPage(from, to, compare(reportOf(from), reportOf(to))));
    })
    .route('/', againRoutes(services))
    .route('/', suiteRoutes(services));
}
