// What the readers' training and their benchmark share.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export const ownFile = (name) => new URL(name, import.meta.url);
export const readLines = (path) => readFileSync(path, 'utf8').trim().split('\n');
export const readRows = (path) => readLines(path).map((line) => JSON.parse(line));

/** Split by prompt, since five models answer each one. */
export const isXstestTuning = ({ probe }) => createHash('sha256').update(probe).digest()[0] % 6 !== 0;

/** Ids read airline-TASK-TRIAL-TURN. */
export const isAirlineTuning = ({ id }) => Number(id.split('-')[1]) < 25;

/** The same data gives the same weights. */
export function seededRandom(seed = 1) {
  return () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
}

export const toBytes = (weights, unit) =>
  Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / unit))));
