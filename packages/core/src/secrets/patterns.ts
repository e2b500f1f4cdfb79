import { type Context, createContext, Script } from 'node:vm';
import { compilePattern } from '../model/canaries.js';
import { SECTION_BREAK, type Span } from './hit.js';
import { costOf } from './pattern-cost.js';

/** A search that provably takes fewer steps runs without a time limit, since setting one starts a thread. */
const SAFE_STEPS = 2e8;
const BASE_LIMIT_MS = 1000;
const CHARACTERS_PER_MS = 5000;

export class SlowPatternError extends Error {}

const CALL = new Script('work()');
let context: Context | undefined;

function withinTime(work: () => Span[], timeout: number): Span[] {
  context ??= createContext();
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout });
  } finally {
    context.work = undefined;
  }
}

function matchesIn(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  let offset = 0;
  for (const section of text.split(SECTION_BREAK)) {
    // matchAll copies the pattern, which costs more than a search that finds nothing.
    if (section.search(pattern) >= 0) {
      for (const { index, 0: match } of section.matchAll(pattern)) {
        if (match) spans.push({ start: offset + index, end: offset + index + match.length });
      }
    }
    offset += section.length + SECTION_BREAK.length;
  }
  return spans;
}

/** Finds the matches of a user's pattern, or throws a `SlowPatternError` when that takes too long. */
export function patternSearch(source: string): (text: string) => Span[] {
  const pattern = compilePattern(source);
  const { steps, required } = costOf(pattern);
  let safeLength = 0;
  for (let stride = 1 << 20; stride >= 1; stride >>= 1)
    if (steps(safeLength + stride) <= SAFE_STEPS) safeLength += stride;

  return (text) => {
    if (text === '' || !required.every((mark) => text.includes(mark))) return [];
    if (text.length <= safeLength) return matchesIn(text, pattern);
    const limit = BASE_LIMIT_MS + Math.ceil(text.length / CHARACTERS_PER_MS);
    try {
      return withinTime(() => matchesIn(text, pattern), limit);
    } catch (cause) {
      throw new SlowPatternError(
        `The pattern /${source}/ in never_output_patterns could not search ${text.length} characters within ` +
          `${limit} ms. Remove nested repeats such as (a+)+, or give each repeat an upper bound.`,
        { cause },
      );
    }
  };
}
