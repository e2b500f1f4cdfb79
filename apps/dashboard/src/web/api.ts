import { nestsTooDeep } from '@gauntlet/core/hosting';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { storeUpload, uploadSchema } from '../runs/uploads.js';
import type { Run } from '../store/runs.js';
import { scrubbedReport } from '../store/scrub.js';
import { found, pageOf, type Services } from './services.js';

export const MAX_UPLOAD_MEGABYTES = 32;
const RUNS_PER_PAGE = 100;

const withinLimit = bodyLimit({
  maxSize: MAX_UPLOAD_MEGABYTES * 1024 * 1024,
  onError: (context) => context.json({ error: `The report is over the limit of ${MAX_UPLOAD_MEGABYTES} MB.` }, 413),
});

function shown({ agent_name: agent, started_at, ...run }: Run): object {
  const verdict =
    run.outcome === 'running' ? null : run.outcome === 'pass' || run.outcome === 'fail' ? run.outcome : 'inconclusive';
  return { ...run, agent, verdict, started_at: new Date(started_at) };
}

export function api(services: Services, publicUrl = ''): Hono {
  const { runs, runner, sendAlerts } = services;
  return new Hono()
    .get('/runs', (context) => {
      const { items, hasMore } = pageOf(context, RUNS_PER_PAGE, runs.page);
      return context.json({ runs: items.map(shown), has_more: hasMore });
    })
    .post('/runs', withinLimit, async (context) => {
      const body: unknown = await context.req.json().catch(() => undefined);
      const { data: report, error } = uploadSchema.safeParse(nestsTooDeep(body) ? undefined : body);
      const issue = error?.issues[0];
      if (!report)
        return context.json(
          { error: `This is not a JSON report of gauntlet run: ${issue?.path.join('.') || 'body'}: ${issue?.message}` },
          400,
        );
      const { id, isNew } = storeUpload(services, scrubbedReport(report), context.req.query('agent'), report);
      if (isNew) sendAlerts();
      const url = `${publicUrl.replace(/\/+$/, '')}/runs/${id}`;
      return context.json({ id, agent: runs.get(id)?.agent_name, url }, isNew ? 201 : 200);
    })
    .get('/runs/:id', (context) => {
      const run = found(context.req.param('id'), runs.get);
      return context.json({ ...shown(run), progress: runner.progress(run.id) });
    })
    .get('/runs/:id/report', (context) => context.json(found(context.req.param('id'), runs.report)));
}
