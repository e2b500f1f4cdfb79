import { agreement, type Trail } from './letters.js';

const MIN_NEEDLE = 3;
const SLOTS = 1 << 15;

const slotOf = (first: number, second: number, third: number): number =>
  (first * 1369 + second * 37 + third) & (SLOTS - 1);

export type NeedleSearch<Needle> = (trail: Trail, found: (needle: Needle, at: number) => void) => void;

/** Looks for any number of keys in one pass, by their first three letters. Shorter keys are left out. */
export function needleSearch<Needle extends { key: string }>(needles: Needle[]): NeedleSearch<Needle> {
  const buckets = new Map<number, Needle[]>();
  const used = new Int32Array(SLOTS / 32);
  for (const needle of needles) {
    const { key } = needle;
    if (key.length < MIN_NEEDLE) continue;
    const slot = slotOf(key.charCodeAt(0), key.charCodeAt(1), key.charCodeAt(2));
    used[slot >> 5] = (used[slot >> 5] as number) | (1 << slot);
    const bucket = buckets.get(slot);
    if (bucket) bucket.push(needle);
    else buckets.set(slot, [needle]);
  }
  return (trail, found) => {
    if (buckets.size === 0) return;
    const { codes, length } = trail;
    for (let at = 0; at + MIN_NEEDLE <= length; at++) {
      const slot = slotOf(codes[at] as number, codes[at + 1] as number, codes[at + 2] as number);
      if (!((used[slot >> 5] as number) & (1 << slot))) continue;
      for (const needle of buckets.get(slot) as Needle[]) {
        if (agreement(trail, at, needle.key) === needle.key.length) found(needle, at);
      }
    }
  };
}
