import { couldFind } from '@gauntlet/core/hosting';
import { type Cell, distinct, type Reach, type Sought } from './cells.js';
import type { Command } from './commands.js';
import type { Database } from './database.js';

/** A probe that none of this many runs before it tested counts as tested for the first time. */
const RUNS_SEARCHED = 200;

/** How a failure began that no run has since shown to be fixed. It outlives the runs that it names. */
export interface Onset {
  run: number;
  at: number;
  /** The run that last passed the probe and could have had this failure. With one, the failure is a regression. */
  passedIn?: number;
  /** `unchecked`: it has since passed, in a run that could not have had the failure. */
  state: 'failing' | 'unchecked' | 'removed';
  sought: Sought[];
  command: Command;
}

/** By probe. */
export type Onsets = Map<string, Onset>;

type Query = Database['query'];

interface Placed {
  id: number;
  agent_id: number;
  started_at: number;
}

interface Tested extends Placed {
  cells: Cell[];
  reach: Reach;
  onsets: string;
}

/** The agent's runs that tested something, outwards from this one. */
function* runsFrom(query: Query, start: Placed, way: 'back' | 'on'): Generator<Tested> {
  const [sign, order] = way === 'back' ? ['<', 'DESC'] : ['>', 'ASC'];
  const next = ({ agent_id, started_at, id }: Placed): Tested | undefined =>
    query<Placed & Record<'cells' | 'reach' | 'onsets', string>>(
      `SELECT id, agent_id, started_at, cells, reach, onsets FROM runs CROSS JOIN reports ON run_id = id
       WHERE agent_id = ? AND (started_at, id) ${sign} (?, ?) AND probes > 0 ORDER BY started_at ${order}, id ${order} LIMIT 1`,
      agent_id,
      started_at,
      id,
    ).map((row) => ({ ...row, cells: JSON.parse(row.cells), reach: JSON.parse(row.reach) }))[0];
  for (let run = next(start); run; run = next(run)) yield run;
}

export const parseOnsets = (stored = '[]'): Onsets => new Map(JSON.parse(stored));

/** Marks the failures that begin in this run and are regressions. */
function findLastPasses(query: Query, run: Tested, begun: Onsets): void {
  if (begun.size === 0) return;
  let searched = 0;
  for (const { id, cells, reach } of runsFrom(query, run, 'back')) {
    for (const [probeId, status] of cells) {
      const onset = begun.get(probeId);
      if (!onset || (status !== 'passed' && status !== 'failed')) continue;
      if (status === 'passed' && onset.sought.some((sought) => couldFind(reach, sought))) onset.passedIn = id;
      begun.delete(probeId);
    }
    if (begun.size === 0 || ++searched === RUNS_SEARCHED) return;
  }
}

function onsetsAfter(query: Query, run: Tested, before: Onsets): Onsets {
  const wouldBeSent = ({ command }: Onset): boolean => run.reach.isWhole && run.reach.commands.includes(command);
  const onsets: Onsets = new Map(
    [...before].map(([probeId, onset]) => [probeId, wouldBeSent(onset) ? { ...onset, state: 'removed' } : onset]),
  );
  const begun: Onsets = new Map();
  for (const [probeId, status, , , sought = [], command = 'run'] of run.cells) {
    const onset = before.get(probeId);
    const unseen = onset?.sought.filter((earlier) => !couldFind(run.reach, earlier)) ?? [];
    // A failure of the same kind, with the canary that replaced the old one, takes its place.
    const stillSought = unseen.filter(({ kind }) => !sought.some((now) => now.kind === kind));
    const isAnother = !onset || (onset.state === 'unchecked' && unseen.length > 0);
    if (status === 'failed' && isAnother)
      begun.set(probeId, { run: run.id, at: run.started_at, state: 'failing', sought, command });
    else if (!onset) continue;
    else if (status === 'failed')
      onsets.set(probeId, { ...onset, state: 'failing', sought: distinct([...stillSought, ...sought]) });
    else if (status !== 'passed') onsets.set(probeId, onset);
    else if (unseen.length > 0) onsets.set(probeId, { ...onset, state: 'unchecked' });
    else onsets.delete(probeId);
  }
  findLastPasses(query, run, new Map(begun));
  return new Map([...onsets, ...begun]);
}

/**
 * Works out the onsets of a run, and of those that started after it, since an upload can come late. They are carried
 * from run to run, so that an old failure is dated without a walk through the history.
 */
export function carryOnsets(query: Query, from: Placed): void {
  const [previous] = runsFrom(query, from, 'back');
  let onsets = parseOnsets(previous?.onsets);
  const isDeleted = (id: number): boolean => query('SELECT 1 FROM runs WHERE id = ?', id).length === 0;
  for (const run of runsFrom(query, { ...from, id: from.id - 1 }, 'on')) {
    // What began in a deleted run cannot be worked out again.
    const kept = [...parseOnsets(run.onsets)].filter(([, onset]) => isDeleted(onset.run));
    onsets = new Map([...onsetsAfter(query, run, onsets), ...kept]);
    const stored = JSON.stringify([...onsets]);
    if (stored !== run.onsets) query('UPDATE reports SET onsets = ? WHERE run_id = ?', stored, run.id);
  }
}
