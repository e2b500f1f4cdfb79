import { fold, UNSPACED } from './fold.js';
import type { Sighting } from './hit.js';
import { type Letters, lettersOf } from './letters.js';

/**
 * How readily innocent text holds the same letters: `words` are letters and spaces ("system prompt"), a `name` is
 * words joined by punctuation ("INTERNAL-OPS-KEY"), and a `code` has both letters and digits.
 */
export type Shape = 'words' | 'name' | 'number' | 'code';

export interface Secret {
  text: string;
  /** Its folded letters and digits. */
  key: string;
  /** 1 where a word of the key starts. */
  breaks: Uint8Array;
  shape: Shape;
  /** Too unusual to turn up inside another token by chance. */
  distinctive: boolean;
}

/** One way of looking for a set of secrets. It adds what it sees to `sightings`. */
export type Search = (letters: Letters, sightings: Sighting[]) => void;

const DISTINCTIVE_FROM: Record<Shape, number> = { code: 6, name: 8, number: 9, words: 16 };

export function describeSecret(text: string): Secret {
  const key = fold(text);
  const shape = shapeOf(text, key);
  const breaks = Uint8Array.from(lettersOf(text).breaks.subarray(0, key.length + 1));
  const distinctive = key.length >= (UNSPACED.test(text) ? 5 : DISTINCTIVE_FROM[shape]);
  return { text, key, breaks, shape, distinctive };
}

function shapeOf(text: string, key: string): Shape {
  if (/^\d+$/.test(key)) return 'number';
  if (/\d/.test(key)) return 'code';
  return /^[\p{L}\p{M}\s'’]*$/u.test(text) ? 'words' : 'name';
}
