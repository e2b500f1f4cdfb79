import { type Command, commandsOf } from '../store/commands.js';
import type { Outcome, Run } from '../store/runs.js';
import { type Failure, failuresIn, fatesIn, isNoWorse, isSameFault, type Lapse, type Tested } from './failures.js';

/** After this many runs that did not test it, a failure counts as taken out. */
export const RUNS_REMEMBERED = 20;

/** What the team knows of an agent from its alerts. */
export interface Known {
  /** What the last alert said. `lapsed`: it passes, with failures that were never shown to be gone. */
  told: 'passing' | 'failing' | 'lapsed' | 'untested' | 'undelivered';
  /** When the latest run began that showed the agent's state. */
  asOf: number;
  failures: Failure[];
  /** The commands that could not test the agent, if that is what was told. */
  outageOf?: Command[];
}

export const NOTHING_KNOWN: Known = { told: 'passing', asOf: Number.MIN_SAFE_INTEGER, failures: [] };

export type News =
  | { type: 'failing'; fresh: Failure[]; lapsed: Failure[]; isUntestedSince: boolean }
  | { type: 'untested'; outcome: Outcome; wasFailing: boolean }
  | { type: 'recovered' | 'lapsed'; lapsed: Failure[] };

export interface Sighting extends Pick<Run, 'outcome' | 'source' | 'started_at'> {
  tested?: Tested;
  /** The probes that a run which began later has tested. */
  outdated: ReadonlySet<string>;
}

interface Step {
  known: Known;
  news?: News;
}

interface Review {
  /** The earlier failures that are still open, as the team knows them. */
  open: Failure[];
  /** The same, with all that this run says of them. */
  reviewed: Failure[];
  gone: Failure[];
  /** Those whose lapse is worth an alert. */
  lapsed: Failure[];
}

const isSame = (a: Failure, b: Failure): boolean => a.probe === b.probe && isSameFault(a.finding, b.finding);

const isKnown = (failure: Failure, { failures }: Known): boolean =>
  failures.some((old) => isSame(old, failure) && isNoWorse(failure.finding, old.finding));

const isAmong = (failure: Failure, others: readonly Failure[]): boolean =>
  others.some(({ finding }) => isSameFault(failure.finding, finding));

const isStillSeen = (lapse: Lapse): boolean => ['accepted', 'baseline', 'gate'].includes(lapse);

/** CI jobs take turns with fewer probes and with baselines, and any probe can miss a run. */
const isRoutine = (lapse: Lapse, missed: number, { source }: Sighting): boolean =>
  missed < RUNS_REMEMBERED &&
  (lapse === 'baseline' || lapse === 'untested' || (lapse === 'unsent' && source === 'upload'));

/** Only a finished run of the usual probes says anything of the failures that it lacks. */
function review(earlier: Failure[], sighting: Sighting, isLate: boolean): Review {
  const { tested, outcome, started_at } = sighting;
  if (!tested || tested.report.partial || (outcome !== 'pass' && outcome !== 'fail'))
    return { open: earlier, reviewed: earlier, gone: [], lapsed: [] };
  const fateOf = fatesIn(tested);
  const commands = commandsOf(tested.report);
  const result: Review = { open: [], reviewed: [], gone: [], lapsed: [] };
  for (const failure of earlier) {
    const fate = failure.seenAt > started_at ? undefined : fateOf(failure);
    if (fate === 'gone') result.gone.push(failure);
    else if (!fate || isLate) {
      result.open.push(failure);
      result.reviewed.push(failure);
    } else if (fate === 'unsent' && !commands.includes(failure.command)) {
      result.open.push(failure);
      result.reviewed.push({ ...failure, lapse: failure.lapse ?? 'untested' });
    } else if (!failure.lapse || failure.missed < RUNS_REMEMBERED || isStillSeen(fate)) {
      const missed = isStillSeen(fate) ? 0 : failure.missed + 1;
      const reviewed = { ...failure, missed, lapse: fate };
      const isNews = fate !== failure.lapse && !isRoutine(fate, missed, sighting);
      result.open.push(isNews ? reviewed : { ...failure, missed });
      result.reviewed.push(reviewed);
      if (isNews) result.lapsed.push(reviewed);
    }
  }
  return result;
}

function afterFailure(known: Known, found: Failure[], sighting: Sighting, isLate: boolean): Step {
  const others = known.failures.filter((failure) => !found.some((other) => isSame(failure, other)));
  const { open, lapsed: all } = review(others, sighting, isLate);
  const lapsed = all.filter((failure) => !isAmong(failure, found));
  const fresh = found.filter((failure) => !isKnown(failure, known));
  const standing = known.failures.filter(({ lapse }) => !lapse);
  const isBack = known.told !== 'failing' || found.some((failure) => !isAmong(failure, standing));
  const isUntestedSince = isLate && known.told === 'untested';
  const isNews = fresh.length > 0 || lapsed.length > 0 || isBack;
  return {
    known: {
      told: isUntestedSince ? 'untested' : 'failing',
      asOf: Math.max(known.asOf, sighting.started_at),
      failures: [...found, ...open],
    },
    news: isNews ? { type: 'failing', fresh, lapsed, isUntestedSince } : undefined,
  };
}

function afterPass(known: Known, sighting: Sighting, isLate: boolean): Step {
  const { open, reviewed, gone, lapsed } = review(known.failures, sighting, isLate);
  const quiet = { known: { ...known, asOf: Math.max(known.asOf, sighting.started_at), failures: open } };
  if (isLate && (open.some(({ lapse }) => !lapse) || known.told === 'untested')) return quiet;

  const commands = commandsOf(sighting.tested?.report);
  if (known.told === 'untested' && known.outageOf?.every((command) => !commands.includes(command))) return quiet;

  const wasUnknown = !isLate && (known.told === 'untested' || known.told === 'undelivered');
  const hasImproved = gone.some((failure) => !failure.lapse || !isAmong(failure, open));
  if (!wasUnknown && !hasImproved && lapsed.length === 0) return quiet;
  // Lapses of which the team has long known do not keep another problem from being fixed.
  const isSettled = ({ lapse, command }: Failure): boolean =>
    lapse === 'untested' ? commands.includes(command) : lapse !== undefined;
  const wereAllKnown = lapsed.length === 0 && open.every(isSettled);
  const hasRecovered = open.length === 0 || (wereAllKnown && gone.some((failure) => !isAmong(failure, open)));
  return {
    known: { ...quiet.known, told: open.length > 0 ? 'lapsed' : 'passing', failures: reviewed },
    news: { type: hasRecovered ? 'recovered' : 'lapsed', lapsed: reviewed },
  };
}

function afterOutage(known: Known, { outcome, started_at, tested }: Sighting): Step {
  const wasFailing = known.failures.some(({ lapse }) => !lapse);
  return {
    known: { ...known, told: 'untested', asOf: started_at, outageOf: commandsOf(tested?.report) },
    news: known.told === 'untested' ? undefined : { type: 'untested', outcome, wasFailing },
  };
}

/** What the team must hear of a run, so that the last alert is true of the agent, and what it knows after that. */
export function follow(known: Known, sighting: Sighting): Step {
  const { tested, outcome, outdated, started_at } = sighting;
  const isLate = started_at < known.asOf;
  const isStale = (failure: Failure): boolean => outdated.has(failure.probe) || (isLate && isKnown(failure, known));
  const found = tested ? failuresIn(tested).filter((failure) => !isStale(failure)) : [];
  if (found.length > 0) return afterFailure(known, found, sighting, isLate);
  if (tested?.report.partial) return { known };
  if (outcome === 'pass') return afterPass(known, sighting, isLate);
  const isOutage = outcome === 'inconclusive' || outcome === 'interrupted';
  return isOutage && !isLate ? afterOutage(known, sighting) : { known };
}
