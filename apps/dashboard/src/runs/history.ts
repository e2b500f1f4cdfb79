import type { Result } from '@gauntlet/core';
import { compareSeverity } from '@gauntlet/core/hosting';
import type { Onset, Onsets } from '../store/onsets.js';
import type { Cell, Run, Runs, Standing } from '../store/runs.js';

/** Failing once and being fixed is two changes. More than that is not a story of one fault. */
const CHANGES_THAT_MAKE_FLAKY = 3;

const RUNS_IN_TREND = 30;

/** `unchecked` is a pass in a run that could not have had the probe's earlier failure. */
export interface Mark {
  status: Result['status'] | 'unchecked';
  severity: Result['severity'];
}

/** The run in which a failure began, which may have been deleted since. */
export interface Beginning {
  id: number;
  at: number;
  isStored: boolean;
}

export interface ProbeHistory {
  probeId: string;
  /** One for each run, oldest first. Undefined where the probe was not in that run. */
  marks: (Mark | undefined)[];
  /** That of its latest failure in these runs. */
  severity: Result['severity'];
  /** As of the last of these runs. */
  state: Onset['state'] | 'fixed';
  failingSince?: Beginning;
  /** Whether it had passed before that, in a run that could have had the failure. */
  hasRegressed: boolean;
  isFlaky: boolean;
}

/** Probes that began to fail in one run, and still fail. */
export interface Regression {
  since: Beginning;
  probes: number;
  /** A stored run to compare that one with. */
  passedIn?: number;
}

export interface Overview extends Standing {
  /** Newest first. */
  trend: Run[];
  running: Run | undefined;
}

interface Column {
  cells: Map<string, Cell>;
  onsets: Onsets;
}

function markOf(probeId: string, { cells, onsets }: Column): Mark | undefined {
  const [, status, severity = null] = cells.get(probeId) ?? [];
  return status && { status: status === 'passed' && onsets.has(probeId) ? 'unchecked' : status, severity };
}

function historyOf(probeId: string, columns: readonly Column[], stored: ReadonlySet<number>): ProbeHistory {
  const marks = columns.map((column) => markOf(probeId, column));
  const tested = marks.map((mark) => mark?.status).filter((status) => status === 'passed' || status === 'failed');
  const changes = tested.filter((status, index) => index > 0 && status !== tested[index - 1]).length;
  const onset = columns.at(-1)?.onsets.get(probeId);
  const isFailing = onset?.state === 'failing';
  return {
    probeId,
    marks,
    severity: marks.findLast((mark) => mark?.status === 'failed')?.severity ?? null,
    state: onset?.state ?? 'fixed',
    failingSince: isFailing ? { id: onset.run, at: onset.at, isStored: stored.has(onset.run) } : undefined,
    hasRegressed: isFailing && onset.passedIn !== undefined,
    isFlaky: changes >= CHANGES_THAT_MAKE_FLAKY || columns.some(({ cells }) => cells.get(probeId)?.[3]),
  };
}

/**
 * The probes that failed in any of the runs, which come oldest first, or that were still failing from before. The latest
 * to begin failing lead, worst first.
 */
export function probeHistories(shown: readonly Run[], runs: Runs): ProbeHistory[] {
  const columns = shown.map(({ id }) => ({
    cells: new Map(runs.cells(id).map((cell) => [cell[0], cell])),
    onsets: runs.onsets(id),
  }));
  const failing = columns.flatMap(({ onsets }) => [...onsets].filter(([, { state }]) => state === 'failing'));
  const stored = new Set([...new Set(failing.map(([, { run }]) => run))].filter((id) => runs.get(id)));
  return [...new Set(failing.map(([probeId]) => probeId))]
    .map((probeId) => historyOf(probeId, columns, stored))
    .sort(
      (a, b) =>
        (b.failingSince?.at ?? 0) - (a.failingSince?.at ?? 0) ||
        compareSeverity(a.severity ?? 'INFO', b.severity ?? 'INFO'),
    );
}

/** Newest first. */
export function regressionsOf(agentId: number, runs: Runs): Regression[] {
  const byRun = new Map<number, Regression>();
  for (const { run: id, at, state, passedIn } of runs.latestOnsets(agentId).values()) {
    if (state !== 'failing' || passedIn === undefined) continue;
    const regression = byRun.get(id) ?? {
      since: { id, at, isStored: Boolean(runs.get(id)) },
      probes: 0,
      passedIn: runs.get(passedIn)?.id,
    };
    byRun.set(id, { ...regression, probes: regression.probes + 1 });
  }
  return [...byRun.values()].sort((a, b) => b.since.at - a.since.at);
}

export const overviewOf = (agentId: number, runs: Runs): Overview => ({
  ...runs.standing(agentId),
  trend: runs.trend(agentId, RUNS_IN_TREND),
  running: runs.running(agentId),
});
