import type { Report, Result } from '@gauntlet/core';
import { compareWithBaseline, failsGate, plural, rankFailures } from '@gauntlet/core/hosting';
import { oneLine } from '@gauntlet/core/internal';
import type { Outcome, Run, Runs } from '../store/runs.js';
import type { Store } from '../store/store.js';

const PROBES_NAMED = 5;

/** After this many runs without it, a probe that had failed counts as taken out. */
const RUNS_REMEMBERED = 20;

/** Names can come from an agent's tools. Nothing in them may mention, link or format, in Slack or its likes. */
const harmless = (text: string): string =>
  `\`${oneLine(text)
    .replace(/[^\p{L}\p{N} ._-]/gu, '_')
    .slice(0, 80)}\``;

const gating = ({ results, run }: Report): Result[] => results.filter((result) => failsGate(result, run));

/** The agent's other runs with these outcomes, newest first. Some may have started after this one. */
function* othersOf(run: Run, runs: Runs, outcomes: readonly Outcome[]): Generator<Run> {
  const end = { ...run, started_at: Number.MAX_SAFE_INTEGER };
  for (let other = runs.before(end, outcomes); other; other = runs.before(other, outcomes))
    if (other.id !== run.id) yield other;
}

const isLater = (other: Run, run: Run): boolean => (other.started_at - run.started_at || other.id - run.id) > 0;

/** A probe whose findings a baseline excused still has them, so that run does not clear it. */
function settledIn(report: Report | undefined): Set<string> {
  const results = report?.results ?? [];
  const excused = new Set(
    results.filter(({ findings }) => findings.some(({ known }) => known)).map(({ probe_id }) => probe_id),
  );
  const tested = results.filter(({ status }) => status === 'passed' || status === 'failed');
  return new Set(tested.map(({ probe_id }) => probe_id).filter((id) => !excused.has(id)));
}

interface Known {
  /** What failed the gate when it was last tested. That need not be in the run before: CI may send only a few probes. */
  failures: Result[];
  /** Probes of which a run that started later has already told. */
  outdated: Set<string>;
}

function knownWithout(run: Run, runs: Runs): Known {
  const settled = new Set<string>();
  const failures = new Map<string, Result>();
  const outdated = new Set<string>();
  let count = 0;
  for (const other of othersOf(run, runs, ['pass', 'fail'])) {
    if (++count > RUNS_REMEMBERED) break;
    const open = runs.cells(other.id).filter(([id]) => !settled.has(id));
    // A report is unpacked only where its cells do not say enough.
    const report = open.some(([, status]) => status === 'failed') ? runs.report(other.id) : undefined;
    for (const result of report ? gating(report).filter(({ probe_id }) => !settled.has(probe_id)) : []) {
      const findings = [...result.findings, ...(failures.get(result.probe_id)?.findings ?? [])];
      failures.set(result.probe_id, { ...result, findings });
    }
    for (const id of report ? settledIn(report) : open.filter(([, status]) => status === 'passed').map(([id]) => id)) {
      settled.add(id);
      if (isLater(other, run)) outdated.add(id);
    }
  }
  return { failures: [...failures.values()], outdated };
}

function newFailures(report: Report, { failures, outdated }: Known): string | undefined {
  const current = rankFailures(gating(report)).filter(({ probe_id }) => !outdated.has(probe_id));
  const fresh = [...new Set(compareWithBaseline({ results: current }, failures).changes.new)];
  const named = fresh.slice(0, PROBES_NAMED).map(harmless).join(', ') + (fresh.length > PROBES_NAMED ? ', …' : '');
  return fresh.length > 0 ? `has ${plural(fresh.length, 'new failure')}: ${named}` : undefined;
}

function newsOf(run: Run, runs: Runs): string | undefined {
  const [latest] = othersOf(run, runs, ['pass', 'fail', 'inconclusive', 'interrupted']);
  const isLate = latest && isLater(latest, run);
  const wasUntested = latest?.outcome === 'inconclusive' || latest?.outcome === 'interrupted';
  if (run.outcome === 'inconclusive' || run.outcome === 'interrupted')
    return wasUntested || isLate ? undefined : `could not be tested: its run was ${run.outcome}.`;
  const report = runs.report(run.id);
  if (!report || run.outcome === 'cancelled') return undefined;
  const known = knownWithout(run, runs);
  if (run.outcome === 'fail') return newFailures(report, known);
  const settled = settledIn(report);
  const isClear = known.failures.every(({ probe_id }) => settled.has(probe_id) && !known.outdated.has(probe_id));
  const hasRecovered = isClear && (wasUntested ? !isLate : known.failures.length > 0);
  return hasRecovered ? 'has recovered, and passes again.' : undefined;
}

/** Queues what to tell the team of a run, if it changed anything. It quotes nothing that the agent said. */
export function raiseAlert({ agents, runs, outbox }: Store, runId: number): void {
  const run = runs.get(runId);
  const news = run && agents.get(run.agent_id)?.secrets.webhook && newsOf(run, runs);
  if (news) outbox.add({ agent_id: run.agent_id, run_id: runId, text: `${harmless(run.agent_name)} ${news}` });
}
