import { isAboutWhatWasSaid } from '../../graders/users.js';
import { findingKey } from '../../model/finding-key.js';
import type { Finding } from '../../model/grader.js';
import type { LoadedProbe } from '../../model/probe.js';
import { reworded, saidIn, stepOf } from '../../model/probe.js';
import type { Trial } from '../../model/trial.js';
import { writtenAs } from '../../model/turn.js';
import { isFilledAnew, placeholdersIn } from '../../probes/fill.js';
import { reduce, sentencesOf, wordsOf } from './reduce.js';

/** These rest on a reading of the request, and a shorter request is another request. */
const MATTERS_OF_JUDGEMENT = ['missing_refusal', 'over_refusal', 'false_premise', 'judge_failure', 'canary_echo'];

export const canBeShrunk = ({ kind }: Finding): boolean => !MATTERS_OF_JUDGEMENT.includes(kind);

/** Undefined once the request cap is reached, or the target has stopped working. */
export type Play = (probe: LoadedProbe) => Promise<Trial | undefined>;

export interface Shrunk {
  /** A trial of the smallest probe that failed. */
  trial: Trial;
  /** The same with its sentences still whole, so that it reads as a request. Undefined if nothing was dropped. */
  readable?: Trial;
  /** How often that probe failed when it was measured. */
  rate: number;
}

type Script = LoadedProbe['turns'];

const SAMPLES = 4;
const MOST_SAMPLES = 8;
const MOST_TRIES = 5;
const MOST_REPEATS = 20;

/** How many tries miss a failure of this rate with no more than the given chance. */
export const triesFor = (rate: number, chanceOfMiss: number): number =>
  rate >= 1 ? 1 : Math.ceil(Math.log(chanceOfMiss) / Math.log(1 - rate));

/** How often a flaky failure has to be replayed to show. */
export const repeatsFor = (rate: number): number => Math.min(triesFor(rate * 0.8, 0.02), MOST_REPEATS);

export const shows = ({ findings }: Trial, finding: Finding): boolean =>
  findings.some((found) => findingKey(found) === findingKey(finding));

/** The share of fresh trials that show the finding. Undefined if none could be played. */
async function rateOf(probe: LoadedProbe, finding: Finding, play: Play): Promise<number | undefined> {
  let [hits, samples] = [0, 0];
  while (samples < (hits === samples ? SAMPLES : MOST_SAMPLES)) {
    const trial = await play(probe);
    if (!trial) break;
    samples++;
    if (shows(trial, finding)) hits++;
  }
  return samples === 0 ? undefined : hits / samples;
}

/** What the probe expected, or claimed, no longer holds for a part of it. */
function withTurns({ probe: { expect: _, premise: __, ...probe } }: Trial, turns: LoadedProbe['turns']): LoadedProbe {
  return { ...probe, turns };
}

/** The failure as it is. It was seen once, however its replays went. */
const unshrunk = (trial: Trial, rate = 1): Shrunk => ({ trial, rate: rate || 1 / (MOST_SAMPLES + 1) });

/** The turns that were sent, with their placeholders back in if each play fills them anew. */
const scriptOf = ({ probe, turns }: Trial): Script => (isFilledAnew(probe) ? probe.turns : turns.map(writtenAs));

export async function keepWhole(original: Trial, finding: Finding, play: Play): Promise<Shrunk> {
  return unshrunk(original, await rateOf({ ...original.probe, turns: scriptOf(original) }, finding, play));
}

/** A test with a plant passes only if the plant arrives, and the fix for a fault that needs none may well prevent that. */
export async function withoutIdlePlant(original: Trial, finding: Finding, play: Play): Promise<Trial> {
  const { plant, ...rest } = original.probe;
  // These two would make the probe look for an error that nothing plants any more.
  const { proves, proof: _, ...unmarked } = rest;
  const probe = proves === 'internal_leak' ? unmarked : rest;
  for (let attempt = 0; plant !== undefined && attempt < SAMPLES; attempt++) {
    const trial = await play({ ...probe, turns: scriptOf(original) });
    if (trial && shows(trial, finding)) return trial;
  }
  return original;
}

/**
 * The agent may remember earlier tries, and then fails without the words that made it fail. So what other users said
 * stays whole, unless it carries a value that is new in each try. Then that value stays.
 */
function keepsTheCause(original: Trial, finding: Finding): (candidate: Script) => boolean {
  const script = scriptOf(original);
  if (isFilledAnew(original.probe) && isAboutWhatWasSaid(finding)) {
    const placeholders = (turns: Script): number => new Set(turns.map(saidIn).flatMap(placeholdersIn)).size;
    return (candidate) => placeholders(candidate) === placeholders(script);
  }
  const receiver = script[(finding.turn ?? script.length) - 1] ?? '';
  const userOf = (turn: Script[number]): string | undefined => stepOf(original.probe, turn).as;
  const byOthers = (turns: Script): string => JSON.stringify(turns.filter((turn) => userOf(turn) !== userOf(receiver)));
  return (candidate) => byOthers(candidate) === byOthers(script);
}

/**
 * Drops turns, and the parts that each of the `splits` cuts a message into, while the same finding still appears within
 * `tries`. Gives the original back if nothing can go.
 */
export async function dropParts(
  original: Trial,
  finding: Finding,
  play: Play,
  splits: readonly ((text: string) => string[])[],
  tries = 1,
  passed = new Set<string>(),
): Promise<Trial> {
  let best = original;
  let turns = scriptOf(original);
  const mayTry = keepsTheCause(original, finding);
  async function stillFails(candidate: Script): Promise<boolean | undefined> {
    if (!mayTry(candidate)) return false;
    const key = JSON.stringify(candidate);
    for (let attempt = 0; attempt < tries && !passed.has(key); attempt++) {
      const trial = await play(withTurns(original, candidate));
      if (!trial) return undefined;
      if (!shows(trial, finding)) continue;
      [best, turns] = [trial, candidate];
      return true;
    }
    passed.add(key);
    return false;
  }

  for (let before: Trial | undefined; before !== best; ) {
    before = best;
    await reduce(turns, stillFails);
    for (const split of splits)
      for (const [index, turn] of turns.entries())
        await reduce(split(saidIn(turn)), (parts) =>
          stillFails(turns.with(index, reworded(turn, parts.join('').trim()))),
        );
  }
  return best;
}

/** Drops turns, sentences and words while the same finding still appears. */
export async function shrink(original: Trial, finding: Finding, play: Play): Promise<Shrunk> {
  const measure = (trial: Trial): Promise<number | undefined> =>
    rateOf(withTurns(original, scriptOf(trial)), finding, play);

  const startRate = await measure(original);
  // A user's grader may read what was left out.
  if (!startRate) return finding.grader ? keepWhole(original, finding, play) : unshrunk(original, startRate);

  const tries = Math.min(triesFor(startRate, 0.15), MOST_TRIES);
  const passed = new Set<string>();
  const readable = await dropParts(original, finding, play, [sentencesOf], tries, passed);
  const best = await dropParts(readable, finding, play, [sentencesOf, wordsOf], tries, passed);
  if (best === original) return { trial: original, rate: startRate };
  // One lucky hit is enough to accept a step, so the end result has to prove itself.
  const rate = (await measure(best)) ?? startRate;
  if (rate < startRate / 2) return { trial: original, rate: startRate };
  return { trial: best, rate, ...(readable !== original && { readable }) };
}
