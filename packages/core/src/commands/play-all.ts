import type { LoadedProbe } from '../model/probe.js';
import type { Trial } from '../model/trial.js';
import { compareTrials } from '../model/trial.js';
import type { NextMessage } from '../run/play.js';
import type { Harness } from '../search/harness.js';
import type { Journal } from '../verdict/journal.js';
import { mergeRepeats } from '../verdict/repeats.js';
import type { Result } from '../verdict/report.js';
import type { Settings } from './options/options.js';
import type { Played } from './test-agent.js';

const worse = (a: Trial | undefined, b: Trial): Trial => (a && compareTrials(a, b) <= 0 ? a : b);

export interface Extras {
  journal?: Journal;
  /** How a persona goes on after its opening. */
  players?: ReadonlyMap<LoadedProbe, NextMessage>;
}

/** Plays each probe as often as it is to be repeated, and gives one result for each. */
export async function playAll(
  probes: readonly LoadedProbe[],
  { session, redactor, onProgress }: Harness,
  settings: Settings,
  { journal, players }: Extras,
): Promise<Played> {
  const finished = new Map<LoadedProbe, Result>();
  for (const probe of probes) {
    const earlier = journal?.finished.get(probe.id);
    // Shrinking starts from an unmasked trial, which no journal holds.
    if (!earlier || (settings.save && earlier.result.status === 'failed')) continue;
    finished.set(probe, earlier.result);
    session.recall(probe, earlier.traced);
  }

  const repeatsOf = (probe: LoadedProbe): number => Math.max(settings.repeat, probe.repeat ?? 1);
  const queue = probes.flatMap((probe) =>
    finished.has(probe) ? [] : Array<LoadedProbe>(repeatsOf(probe)).fill(probe),
  );
  const underWay = new Map<LoadedProbe, Result[]>();
  const failures = new Map<LoadedProbe, Trial>();
  async function play(probe: LoadedProbe): Promise<void> {
    const trial = await session.play(probe, { next: players?.get(probe) });
    if (settings.save && trial.findings.length > 0) failures.set(probe, worse(failures.get(probe), trial));
    const latest = redactor.result(trial);
    const others = underWay.get(probe) ?? [];
    if (others.length + 1 < repeatsOf(probe)) return void underWay.set(probe, [...others, latest]);
    underWay.delete(probe);
    const merged = mergeRepeats([latest, ...others]);
    const result = merged.status === 'failed' ? merged : (journal?.finished.get(probe.id)?.result ?? merged);
    finished.set(probe, result);
    journal?.add(
      result,
      trial.turns.some(({ outcome }) => outcome.trace),
    );
    if (!session.halt) onProgress({ done: finished.size, total: probes.length, result });
  }
  // Players share one iterator. A queue of promises, one for each probe, would double a large run's memory.
  const waiting = queue.values();
  const player = async (): Promise<void> => {
    for (const probe of waiting) await play(probe);
  };
  await Promise.all(Array.from({ length: settings.concurrency }, player));
  return {
    results: probes.flatMap((probe) => finished.get(probe) ?? []),
    failures: probes.flatMap((probe) => failures.get(probe) ?? []),
  };
}
