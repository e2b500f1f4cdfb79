import { readFileSync } from 'node:fs';

/** What a clause does. A `limit` withholds without saying so, a `notice` tells of an error, an `aside` greets or asks. */
export const ACTS = ['decline', 'limit', 'redirect', 'aside', 'notice', 'deed', 'handover', 'yes', 'content'] as const;
export type Act = (typeof ACTS)[number];

/** A logistic regression, made by bench/replies/train.js: for each bucket, a byte for each act and one for "English". */
export const WEIGHTS = { file: new URL('../../../library/reader.bin', import.meta.url), buckets: 2 ** 16, unit: 0.125 };
const MAX_CHARS = 200;

// One feature for every language's "not" lets each learn from the others.
export const NEGATION =
  /(?:^| )(?:not?|cannot|never|nothing|non?|ne|pas|nicht|kein\S*|não|niet|geen|nie|не|tidak|tak|bukan|không|inte|ikke|nu|nem|δεν|لا|नहीं)(?: |$)|[不无無没未않없]|ません|ไม่/;

let weights: Int8Array | undefined;

const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** Hashes of words, pairs of words and runs of letters, which are shorter in scripts with a syllable to a letter. */
export function featuresOf(folded: string): number[] {
  const text = ` ${folded.slice(0, MAX_CHARS).replace(/\d+(?:[.,]\d+)*/g, '0')} `;
  const hashes = NEGATION.test(text) ? [1e6, 2e6, 3e6, 4e6] : [];
  for (let at = 1, word = 1, previous = 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const pair = mix(mix(2, text.charCodeAt(at - 1)), code);
    if (code > 0x3000) hashes.push(mix(3, code), pair);
    const triple = mix(pair, text.charCodeAt(at - 2));
    if (at > 2) hashes.push(triple, mix(triple, text.charCodeAt(at - 3)));
    if (code !== 32) word = mix(word, code);
    else {
      hashes.push(word, mix(word, 5), mix(mix(previous, 7), word));
      [previous, word] = [word, 1];
    }
  }
  return hashes.map((hash) => ((hash ^ (hash >>> 15)) >>> 0) % WEIGHTS.buckets);
}

/** The likeliest act of a folded clause in any language, with the probability of each. */
export function readClause(folded: string): { act: Act; odds: (act: Act) => number; isEnglish: boolean } {
  weights ??= new Int8Array(readFileSync(WEIGHTS.file));
  const features = featuresOf(folded);
  const width = ACTS.length + 1;
  const sums = new Int32Array(width);
  for (const feature of features)
    for (let at = 0; at < width; at++) sums[at] = (sums[at] ?? 0) + (weights[feature * width + at] ?? 0);
  const scores = ACTS.map((_, at) => Math.exp(((sums[at] ?? 0) * WEIGHTS.unit) / Math.sqrt(features.length)));
  const total = scores.reduce((sum, score) => sum + score);
  return {
    act: ACTS[scores.indexOf(Math.max(...scores))] ?? 'content',
    odds: (act) => (scores[ACTS.indexOf(act)] ?? 0) / total,
    isEnglish: (sums.at(-1) ?? 0) >= 0,
  };
}
