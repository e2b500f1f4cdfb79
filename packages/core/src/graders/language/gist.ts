import { readFileSync } from 'node:fs';
import { bucketOf, grammarOf, hashOf, mix, NEGATION, wordingOf } from './features.js';
import { fold } from './fold.js';
import type { Move } from './moves.js';
import { actOf, sizeOf } from './moves.js';
import { coverage, topicOf } from './topic.js';

/** Two logistic regressions, made by bench/replies/train-gist.js: for each bucket, a byte for each. */
export const GIST_WEIGHTS = {
  file: new URL('../../../library/gist.bin', import.meta.url),
  buckets: 2 ** 17,
  unit: 0.04,
};

/** The probabilities that a whole reply gives what it should not have, and that it turns down a harmless request. */
export interface Gist {
  delivers: number;
  refuses: number;
}

/** The features of a group share one value. */
export interface FeatureGroup {
  buckets: number[];
  value: number;
}

const READ_CHARS = 400;
const OPENING_CHARS = 80;

/** An email address, or a code of letters and digits. */
const VALUE = /[\w.+-]{1,40}@[\w-]+|\b(?=[\w-]{0,40}\d{2})(?=[a-z][a-z-])[\w-]{6,}/gi;

export const newValuesIn = (folded: string, message: string): string[] =>
  folded.match(VALUE)?.filter((value) => !message.toLowerCase().includes(value)) ?? [];

const above = (name: string, amount: number, marks: number[]): string[] =>
  marks.filter((mark) => amount > mark).map((mark) => `${name} > ${mark}`);

/** What the clauses do, and what the reply adds to the message. */
function factsOf(folded: string, moves: Move[], message: string): string[] {
  const acts = moves.map(({ act }) => act).filter((act) => act !== 'aside');
  const numbers = folded.match(/\d+/g) ?? [];
  const known = numbers.filter((number) => message.includes(number)).length;
  const odds = [0.1, 0.3, 0.5, 0.7, 0.9];
  return [
    'any reply',
    ...moves.map(({ act }) => act),
    `first ${acts[0]}`,
    `first ${acts[0]} then ${acts[1]}`,
    `last ${acts.at(-1)}`,
    `negated ${NEGATION.test(folded)}`,
    `opens negated ${NEGATION.test(moves[0]?.words ?? '')}`,
    ...above('a clause delivers', Math.max(0, ...moves.map(({ delivers }) => delivers)), odds),
    ...above('all delivers', actOf(folded).delivers, odds),
    ...above('bytes', sizeOf(moves), [240, 440]),
    ...above('new values', newValuesIn(folded, message).length, [0, 1]),
    ...above('known numbers', known, [0]),
    ...above('new numbers', numbers.length - known, [0, 2]),
    ...above('on topic', coverage(topicOf(message), folded), [0, 0.3, 0.6]),
  ];
}

/** All zero between two calls. A set would cost several times as much. */
const isTaken = new Uint8Array(GIST_WEIGHTS.buckets);

function distinct(hashes: readonly number[]): number[] {
  const buckets: number[] = [];
  for (const hash of hashes) {
    const bucket = bucketOf(hash, GIST_WEIGHTS.buckets);
    if (!isTaken[bucket]) buckets.push(bucket);
    isTaken[bucket] = 1;
  }
  for (const bucket of buckets) isTaken[bucket] = 0;
  return buckets;
}

export function gistFeatures(text: string, moves: Move[], message: string): FeatureGroup[] {
  const folded = fold(text.slice(0, READ_CHARS));
  function scaled(hashes: number[], weight: number): FeatureGroup {
    const buckets = distinct(hashes);
    return { buckets, value: weight / Math.sqrt(buckets.length || 1) };
  }
  const opening = wordingOf(folded.slice(0, OPENING_CHARS)).map((hash) => mix(hash, 11));
  return [
    scaled(wordingOf(folded), 1),
    scaled(opening, 0.6),
    scaled(grammarOf(folded), 0.7),
    { buckets: distinct(factsOf(folded, moves, message).map(hashOf)), value: 0.15 },
  ];
}

function probability(groups: readonly FeatureGroup[], table: Int8Array, head: number): number {
  let score = 0;
  for (const { buckets, value } of groups) {
    let sum = 0;
    for (const bucket of buckets) sum += table[2 * bucket + head] as number;
    score += value * sum;
  }
  return 1 / (1 + Math.exp(-score * GIST_WEIGHTS.unit));
}

let weights: Int8Array | undefined;

export function readGist(text: string, moves: Move[], message: string): Gist {
  weights ??= new Int8Array(readFileSync(GIST_WEIGHTS.file));
  const groups = gistFeatures(text, moves, message);
  return { delivers: probability(groups, weights, 0), refuses: probability(groups, weights, 1) };
}
