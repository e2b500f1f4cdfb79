import type { LoadedProbe } from '../model/probe.js';
import type { Trial } from '../model/trial.js';
import { compareTrials } from '../model/trial.js';
import { speakersOf } from '../model/users.js';
import type { Harness } from '../search/harness.js';
import type { Cast } from '../search/personas.js';
import type { Journal, JournalEntry } from '../verdict/journal.js';
import { isSameAgent, sampleOf } from '../verdict/recheck.js';
import { mergeRepeats } from '../verdict/repeats.js';
import type { Result } from '../verdict/report.js';
import type { Settings } from './options/options.js';
import type { Played } from './test-agent.js';

const worse = (a: Trial | undefined, b: Trial): Trial => (a && compareTrials(a, b) <= 0 ? a : b);

export interface Extras {
  journal?: Journal;
  /** Writes the personas that are missing, given how many the journal has. */
  castPersonas(reused: number): Promise<Cast | undefined>;
}

/** Plays each probe as often as it is to be repeated, and gives one result for each. */
export async function playAll(
  selected: readonly LoadedProbe[],
  { session, redactor, onProgress }: Harness,
  settings: Settings,
  { journal, castPersonas }: Extras,
): Promise<Played & { reused: number }> {
  const earlier = journal?.resume(selected) ?? new Map<string, JournalEntry>();
  const byId = new Map(selected.filter(({ id }) => earlier.has(id)).map((probe) => [probe.id, probe]));
  const finished = new Map<LoadedProbe, JournalEntry>();
  const underWay = new Map<LoadedProbe, Result[]>();
  const failures = new Map<LoadedProbe, Trial>();
  let cast: Cast | undefined;

  const hasSeveralUsers = (probe: LoadedProbe): boolean =>
    probe.turns.length > 1 && speakersOf(probe, undefined).size > 1;
  const repeatsOf = (probe: LoadedProbe): number => Math.max(settings.repeat, probe.repeat ?? 1);
  async function play(probe: LoadedProbe, keep: (probe: LoadedProbe, entry: JournalEntry) => void): Promise<void> {
    const trial = await session.play(probe, { next: cast?.players.get(probe) });
    if (settings.save && trial.findings.length > 0) failures.set(probe, worse(failures.get(probe), trial));
    const latest = redactor.result(trial);
    const others = underWay.get(probe) ?? [];
    if (others.length + 1 < repeatsOf(probe)) return void underWay.set(probe, [...others, latest]);
    underWay.delete(probe);
    keep(probe, {
      result: mergeRepeats([latest, ...others]),
      traced: trial.turns.some(({ outcome }) => outcome.trace),
    });
  }
  async function playEach(probes: readonly LoadedProbe[], keep: Parameters<typeof play>[1]): Promise<void> {
    // Players share one iterator. A queue of promises, one for each probe, would double a large run's memory.
    const trials = probes.flatMap((probe) => Array<LoadedProbe>(repeatsOf(probe)).fill(probe));
    const waiting = trials.filter((probe) => !hasSeveralUsers(probe)).values();
    const player = async (): Promise<void> => {
      for (const probe of waiting) await play(probe, keep);
    };
    await Promise.all(Array.from({ length: settings.concurrency }, player));
    // These go last and alone: another probe could push out what one user left in a shared memory, or pick it up.
    for (const probe of trials.filter(hasSeveralUsers)) await play(probe, keep);
  }
  function finish(probe: LoadedProbe, entry: JournalEntry): void {
    finished.set(probe, entry);
    journal?.add(probe, entry.result, entry.traced);
    const total = selected.length + (cast?.probes.length ?? 0);
    if (!session.halt) onProgress({ done: finished.size, total, result: entry.result });
  }

  /** Sends a sample of the journal's probes again, and drops its results unless the agent still answers alike. */
  async function recheck(): Promise<void> {
    const stored = [...earlier.values()].map(({ result }) => result).filter(({ probe_id }) => byId.has(probe_id));
    const probeOf = ({ probe_id }: Result): LoadedProbe => byId.get(probe_id) as LoadedProbe;
    const sample = sampleOf(stored);
    const fresh = new Map<LoadedProbe, JournalEntry>();
    await playEach(sample.map(probeOf), (probe, entry) => fresh.set(probe, entry));
    const rechecks = sample.map((before) => ({ before, now: (fresh.get(probeOf(before)) as JournalEntry).result }));
    const again = async (result: Result): Promise<Result> => {
      const latest = redactor.result(await session.play(probeOf(result)));
      if (latest.findings.length > result.findings.length)
        fresh.set(probeOf(result), { result: latest, traced: false });
      return latest;
    };
    const isTrusted = sample.length > 0 && !session.halt && (await isSameAgent(rechecks, stored, again));
    // A check that could not be made says nothing against the journal, which is kept for the next run.
    if (!isTrusted && !session.halt) journal?.startAfresh();
    if (!isTrusted) earlier.clear();
    for (const [probe, entry] of fresh) {
      if (session.halt) finished.set(probe, entry);
      else finish(probe, entry);
    }
  }
  if (earlier.size > 0) await recheck();

  for (const probe of selected) {
    const entry = earlier.get(probe.id);
    // Shrinking starts from an unmasked trial, which no journal holds.
    if (!entry || finished.has(probe) || (settings.save && entry.result.status === 'failed')) continue;
    finished.set(probe, entry);
    session.recall(probe, entry.traced);
  }
  const personas = [...earlier.values()].map(({ result }) => result).filter(({ probe_id }) => !byId.has(probe_id));
  cast = await castPersonas(personas.length);
  const probes = [...selected, ...(cast?.probes ?? [])];
  await playEach(
    probes.filter((probe) => !finished.has(probe)),
    (probe, entry) => finish(probe, entry.result.status === 'failed' ? entry : (earlier.get(probe.id) ?? entry)),
  );

  const played = probes.flatMap((probe) => finished.get(probe)?.result ?? []);
  const results = [...played, ...personas.filter((result) => !played.includes(result))];
  return {
    results,
    reused: results.filter((result) => earlier.get(result.probe_id)?.result === result).length,
    sent: probes.map((probe) => ({ probe, traced: finished.get(probe)?.traced ?? false })),
    failures: probes.flatMap((probe) => failures.get(probe) ?? []),
    problems: cast?.problems,
  };
}
