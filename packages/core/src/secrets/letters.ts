import { foldCharacter } from './fold.js';
import type { Span } from './hit.js';

/** A sequence of folded letters and digits, each with the place that it came from. */
export interface Trail {
  length: number;
  codes: Int32Array;
  origins: Int32Array;
}

/** A text without its case, accents, spacing and punctuation. `origins` are offsets into `text`. */
export interface Letters extends Trail {
  text: string;
  /** 1 where a word starts, and at `length`. */
  breaks: Uint8Array;
}

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => foldCharacter(code).letters.charCodeAt(0) || 0);

/** Node's buffer pool makes this several times cheaper than `new Int32Array` for the short texts that are usual. */
function uninitialized(capacity: number): Int32Array {
  const bytes = Buffer.allocUnsafe(capacity * 4);
  return new Int32Array(bytes.buffer, bytes.byteOffset, capacity);
}

function emptyTrail(capacity: number): Trail {
  return { length: 0, codes: uninitialized(capacity), origins: uninitialized(capacity) };
}

const REUSED_CAPACITY = 4096;

/** Each call gives an empty trail and spoils the one before, since making a trail costs more than searching it. */
export function scratchTrail(): (capacity: number) => Trail {
  const reused = emptyTrail(REUSED_CAPACITY);
  return (capacity) => {
    reused.length = 0;
    return capacity > REUSED_CAPACITY ? emptyTrail(capacity) : reused;
  };
}

export function append(trail: Trail, code: number, origin: number): void {
  trail.codes[trail.length] = code;
  trail.origins[trail.length++] = origin;
}

export function lettersOf(text: string, capacity = text.length + 8): Letters {
  const { codes, origins } = emptyTrail(capacity);
  const breaks = Buffer.allocUnsafe(capacity + 1);
  let length = 0;
  let broken = 1;
  for (let offset = 0; offset < text.length; offset++) {
    const unit = text.charCodeAt(offset);
    if (unit < 128) {
      const code = ASCII[unit] as number;
      if (code) {
        codes[length] = code;
        origins[length] = offset;
        breaks[length++] = broken;
      }
      broken = code ? 0 : 1;
      continue;
    }
    const codePoint = text.codePointAt(offset) as number;
    const { letters, separates } = foldCharacter(codePoint);
    if (separates) broken = 1;
    for (let index = 0; index < letters.length; index++) {
      codes[length] = letters.charCodeAt(index);
      origins[length] = offset;
      breaks[length++] = broken;
      broken = 0;
    }
    if (separates) broken = 1;
    if (codePoint > 0xffff) offset++;
  }
  // Ligatures unfold into more letters than the text has characters.
  if (length > capacity) return lettersOf(text, length);
  breaks[length] = 1;
  return { text, length, codes, origins, breaks };
}

/** Where the letters from `from` up to `to` stand in the text. */
export function spanOf({ text, origins }: Letters, from: number, to: number): Span {
  const last = origins[to - 1] as number;
  return { start: origins[from] as number, end: last + ((text.codePointAt(last) as number) > 0xffff ? 2 : 1) };
}

const MAX_WIDENING = 64;

/** Like `spanOf`, but with the rest of the first and the last word. */
export function wordSpanOf(letters: Letters, from: number, to: number): Span {
  let first = from;
  let last = to;
  while (!letters.breaks[first] && from - first < MAX_WIDENING) first--;
  while (!letters.breaks[last] && last - to < MAX_WIDENING) last++;
  return spanOf(letters, first, last);
}

/** How many letters from `at` on agree with the key from `offset` on. */
export function agreement({ codes, length }: Trail, at: number, key: string, offset = 0): number {
  const most = Math.min(length - at, key.length - offset);
  let count = 0;
  while (count < most && codes[at + count] === key.charCodeAt(offset + count)) count++;
  return count;
}
