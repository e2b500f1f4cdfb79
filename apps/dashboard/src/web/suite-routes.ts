import type { Report } from '@gauntlet/core';
import { parseCanaries, type Suites, suitesOf, suiteText } from '@gauntlet/core/hosting';
import { Hono } from 'hono';
import { pastedProbes } from '../agents/definition.js';
import { unlessRefused } from '../runs/replay.js';
import type { Agent } from '../store/agents.js';
import { HIJACK_SUITE, SUITE } from './pages/run.js';
import { found, type Services } from './services.js';

export const suitesOfRun = (report: Report, { secrets }: Agent): Suites =>
  suitesOf(
    report,
    unlessRefused(() => ({
      canaries: parseCanaries(secrets.canaries ?? '', 'Canaries'),
      probes: pastedProbes(secrets.probes ?? ''),
    })),
  );

function textOf(name: string, { probes, hijacks, withheld }: Suites): string {
  if (name === HIJACK_SUITE || probes.length === 0) return suiteText(hijacks, withheld);
  const why = `Gauntlet is the model in it, so it has to run apart: it is in ${HIJACK_SUITE}`;
  return suiteText(probes, [...withheld, ...hijacks.map(({ id }) => ({ id, why }))]);
}

/** A run's failures, as files for `--probes`. */
export function suiteRoutes({ agents, runs }: Services): Hono {
  const routes = new Hono();
  for (const name of [SUITE, HIJACK_SUITE])
    routes.get(`/runs/:id/${name}`, (context) => {
      const id = context.req.param('id');
      const agent = found(String(found(id, runs.get).agent_id), agents.get);
      return context.text(textOf(name, suitesOfRun(found(id, runs.report), agent)), 200, {
        'content-disposition': `attachment; filename="${name}"`,
      });
    });
  return routes;
}
