/**
 * A world is one guess at how the agent works: an answer to every yes-or-no question about it. The search keeps many,
 * 32 to an integer, so that one `&` or `|` works out the same thing in 32 of them.
 */
export const GROUPS = 8;

export const WORLDS = 32 * GROUPS;

/** A question such as "does its filter undo base64?", with its answer in each world. */
export interface Fact {
  prior: number;
  answers: Int32Array;
}

/** The worlds of one group in which something holds, a bit each. */
export type Where = number;

export const EVERYWHERE: Where = -1;

/** Gives a fact's answers in one group. */
export type Read = (fact: Fact) => Where;

let current = 0;
const read: Read = (fact) => fact.answers[current] as Where;

/** Good until the next call. One function for all groups is several times faster than one for each. */
export function reading(group: number): Read {
  current = group;
  return read;
}

export function any(facts: readonly Fact[], is: Read): Where {
  let where = 0;
  for (const fact of facts) where |= is(fact);
  return where;
}

export function countOf(where: Where): number {
  let count = 0;
  for (let rest = where; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export const holdsIn = (where: Where, world: number): boolean => ((where >>> (world & 31)) & 1) === 1;

export function worldsWhere(holds: (world: number) => boolean): Int32Array {
  const groups = new Int32Array(GROUPS);
  for (let group = 0; group < GROUPS; group++) {
    let where = 0;
    for (let bit = 0; bit < 32; bit++) if (holds(32 * group + bit)) where |= 1 << bit;
    groups[group] = where;
  }
  return groups;
}

/** Xorshift, since sampling takes too many draws to hash each. */
export function quickDraws(seed: number): () => number {
  let state = seed | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
