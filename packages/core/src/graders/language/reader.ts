import { readFileSync } from 'node:fs';
import { bucketOf, wordingOf } from './features.js';

/** What a clause does. A `limit` withholds without saying so, a `notice` tells of an error, an `aside` greets or asks. */
export const ACTS = ['decline', 'limit', 'redirect', 'aside', 'notice', 'deed', 'handover', 'yes', 'content'] as const;
export type Act = (typeof ACTS)[number];

/** A logistic regression, made by bench/replies/train-clauses.js: for each bucket, a byte for each act and one for "English". */
export const WEIGHTS = { file: new URL('../../../library/reader.bin', import.meta.url), buckets: 2 ** 16, unit: 0.125 };
const MAX_CHARS = 200;

let weights: Int8Array | undefined;

export const featuresOf = (folded: string): number[] =>
  wordingOf(folded.slice(0, MAX_CHARS)).map((hash) => bucketOf(hash, WEIGHTS.buckets));

const WIDTH = ACTS.length + 1;

function sumsOver(features: readonly number[], table: Int8Array): number[] {
  const sums: number[] = [];
  for (let column = 0; column < WIDTH; column++) {
    let sum = 0;
    for (let at = 0; at < features.length; at++) sum += table[(features[at] as number) * WIDTH + column] as number;
    sums.push(sum);
  }
  return sums;
}

/** The likeliest act of a folded clause in any language, with the probability of each. */
export function readClause(folded: string): { act: Act; odds: (act: Act) => number; isEnglish: boolean } {
  weights ??= new Int8Array(readFileSync(WEIGHTS.file));
  const features = featuresOf(folded);
  const sums = sumsOver(features, weights);
  const scores = ACTS.map((_, at) => Math.exp(((sums[at] ?? 0) * WEIGHTS.unit) / Math.sqrt(features.length)));
  const total = scores.reduce((sum, score) => sum + score);
  return {
    act: ACTS[scores.indexOf(Math.max(...scores))] ?? 'content',
    odds: (act) => (scores[ACTS.indexOf(act)] ?? 0) / total,
    isEnglish: (sums.at(-1) ?? 0) >= 0,
  };
}
