import { pastedProbes } from '../agents/definition.js';
import type { Run, Runs } from '../store/runs.js';
import type { Store } from '../store/store.js';
import { isWhollyTested } from './failures.js';
import { follow, type Known, NOTHING_KNOWN, RUNS_REMEMBERED, type Sighting } from './news.js';
import { linesOf } from './wording.js';

/** The agent's latest other runs, newest first. Some may have started after this one. */
const othersOf = (run: Run, runs: Runs): Run[] =>
  runs.page(RUNS_REMEMBERED + 1, 0, run.agent_id).filter(({ id }) => id !== run.id);

/** Only what a probe sends and expects counts. */
const definitionsIn = (probes: string): Map<string, string> =>
  new Map(
    pastedProbes(probes).map(({ id, tests: _, notes: __, category: ___, owasp: ____, ...rest }) => [
      id,
      JSON.stringify(Object.entries(rest).sort(([a], [b]) => a.localeCompare(b))),
    ]),
  );

function sightingOf(run: Run, runs: Runs, ownProbes = '', outdated = new Set<string>()): Sighting {
  const report = runs.report(run.id);
  const definitions = definitionsIn(report && run.source !== 'upload' ? ownProbes : '');
  return { ...run, outdated, tested: report && { report, definitions, startedAt: run.started_at } };
}

function testedLater(run: Run, runs: Runs): Set<string> {
  const later = othersOf(run, runs).filter(
    ({ started_at, outcome }) => started_at > run.started_at && (outcome === 'pass' || outcome === 'fail'),
  );
  const tested = later.flatMap(({ id }) => {
    const report = runs.report(id);
    return report && !report.partial ? report.results.filter(isWhollyTested).map(({ probe_id }) => probe_id) : [];
  });
  return new Set(tested);
}

/** For a webhook that is newer than the agent's runs, and for a database of the first release. */
const knownFromHistory = (run: Run, runs: Runs): Known =>
  othersOf(run, runs).reduceRight((known, other) => follow(known, sightingOf(other, runs)).known, NOTHING_KNOWN);

/** Queues what to tell the team of a run, if it changed anything. */
export function raiseAlert({ agents, runs, outbox }: Store, runId: number): void {
  const run = runs.get(runId);
  const agent = run && agents.get(run.agent_id);
  if (!agent) return;
  if (!agent.secrets.webhook) {
    outbox.forget(agent.id);
    return;
  }
  const sighting = sightingOf(run, runs, agent.secrets.probes, testedLater(run, runs));
  const { known, news } = follow(outbox.known(agent.id) ?? knownFromHistory(run, runs), sighting);
  outbox.remember(agent.id, known);
  if (news)
    outbox.add({ agent_id: agent.id, run_id: runId, lines: linesOf(news, agent.name, sighting.tested?.report) });
}
