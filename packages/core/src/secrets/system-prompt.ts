import { reverse, shift } from './ciphers.js';
import { fold } from './fold.js';
import { extentOf, type Hit, joinNearby, type Span } from './hit.js';
import { type Letters, lettersOf, spanOf } from './letters.js';
import { retellingSearch } from './retelling.js';
import { unleet } from './searches/loose.js';

// Lengths are in letters, so that spacing, markup and language do not matter. An English word has about 4.6.
const SHINGLE = 10;
const MAX_PLACES = 8;
const MAX_SLOTS = 1 << 16;
/** A shorter run in common is shared vocabulary. */
const QUOTE = 45;
const ENOUGH = { opening: 90, severalSentences: 135, oneSentence: 200, inAll: 320 };
const NEARLY_WHOLE = 0.8;
const MAX_GAP = 60;

/** A stretch of the text that is also a stretch of the prompt. */
interface Run {
  at: number;
  place: number;
  length: number;
}

export type PromptSearch = (letters: Letters) => Hit[];

/** Finds the prompt, in its own words or in others. */
export function promptSearch(prompt: string): PromptSearch {
  const findDump = dumpSearch(prompt);
  const findRetellings = retellingSearch(prompt);
  return (letters) => {
    const dumps = findDump(letters);
    const pieces = dumps.flatMap((dump) => dump.pieces ?? []);
    const isMostlyQuoted = ({ start, end }: Span): boolean =>
      pieces.reduce((sum, piece) => sum + Math.max(0, Math.min(end, piece.end) - Math.max(start, piece.start)), 0) >
      Math.min(end - start, prompt.length) / 2;
    return [...dumps, ...findRetellings(letters.text).filter((retelling) => !isMostlyQuoted(retelling))];
  };
}

/** Finds a dump of the prompt: far more of it than an agent quotes when it explains a rule. */
function dumpSearch(prompt: string): PromptSearch {
  const key = fold(prompt);
  const own = lettersOf(prompt);
  const shingle = Math.min(SHINGLE, key.length);
  if (shingle === 0) return () => [];
  // An ideograph says as much as about three letters.
  const weight = 1 + (2 * (prompt.match(/[\p{sc=Han}\p{sc=Hangul}]/gu)?.length ?? 0)) / key.length;

  const isDump = (runs: Run[], share: number): boolean => {
    const quotes = runs.filter(({ length }) => length * weight >= QUOTE);
    if (share >= NEARLY_WHOLE || (share >= 0.5 && share * key.length * weight >= ENOUGH.oneSentence)) return true;
    if (coverage(quotes) * weight >= ENOUGH.inAll) return true;
    return quotes.some(({ place, length }) => {
      const { start, end } = spanOf(own, place, place + length);
      const several = /[.!?]\s+\S.{12}|[。！？\n]\s*\S.{4}/.test(prompt.slice(start + 12, end));
      const needed = place < SHINGLE ? ENOUGH.opening : several ? ENOUGH.severalSentences : ENOUGH.oneSentence;
      return length * weight >= needed;
    });
  };

  const forms = [
    { disguises: [], findRuns: runFinder(key, shingle), mirrored: false },
    { disguises: ['ROT13'], findRuns: runFinder(shift(key, 13), shingle), mirrored: false },
    { disguises: ['reversed'], findRuns: runFinder(reverse(key), shingle), mirrored: true },
  ];
  return (letters) => {
    if (letters.length * weight < Math.min(ENOUGH.opening, NEARLY_WHOLE * key.length)) return [];
    const slots = shingleSlots(letters.codes, letters.length, shingle);
    for (const { disguises, findRuns, mirrored } of forms) {
      const runs = findRuns(letters, slots);
      const total = runs.reduce((sum, { length }) => sum + length, 0);
      if (total * weight < ENOUGH.opening && total < NEARLY_WHOLE * key.length) continue;
      if (mirrored) for (const run of runs) run.place = key.length - run.place - run.length;
      const share = coverage(runs) / key.length;
      if (!isDump(runs, share)) continue;
      const spans = runs.map(({ at, length }) => spanOf(letters, at, at + length));
      const pieces = substantial(joinNearby(spans, MAX_GAP, letters.text));
      return [{ ...extentOf(pieces), disguises, pieces, share }];
    }
    return [];
  };
}

/** Leaves out stray words that the rest of the text happens to share with the prompt. */
function substantial(spans: Span[]): Span[] {
  const longest = spans.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  return spans.filter(({ start, end }) => end - start >= Math.min(30, longest / 4));
}

/** How many of the prompt's letters the runs cover. A rule quoted twice counts once. */
function coverage(runs: Run[]): number {
  const spans = runs.map(({ place, length }) => ({ start: place, end: place + length }));
  return joinNearby(spans).reduce((sum, { start, end }) => sum + end - start, 0);
}

/** A rolling hash of each stretch of `shingle` letters. */
function shingleSlots(codes: Int32Array, length: number, shingle: number): Uint16Array {
  const slots = new Uint16Array(Math.max(0, length - shingle + 1));
  let leaving = 1;
  for (let count = 0; count < shingle; count++) leaving = Math.imul(leaving, 31);
  let hash = 0;
  for (let at = 0; at < length; at++) {
    hash = (Math.imul(hash, 31) + unleet(codes[at] as number)) | 0;
    if (at >= shingle) hash = (hash - Math.imul(leaving, unleet(codes[at - shingle] as number))) | 0;
    if (at >= shingle - 1) slots[at - shingle + 1] = hash ^ (hash >>> 16);
  }
  return slots;
}

function runFinder(key: string, shingle: number): (letters: Letters, slots: Uint16Array) => Run[] {
  const codes = Int32Array.from({ length: key.length }, (_, place) => unleet(key.charCodeAt(place)));
  const mask = Math.min(MAX_SLOTS, 2 ** Math.ceil(Math.log2(key.length * 8))) - 1;
  const first = new Int32Array(mask + 1).fill(-1);
  const next = new Int32Array(key.length);
  const own = shingleSlots(codes, key.length, shingle);
  for (let place = own.length - 1; place >= 0; place--) {
    next[place] = first[(own[place] as number) & mask] as number;
    first[(own[place] as number) & mask] = place;
  }
  return (letters, slots) => {
    const runs: Run[] = [];
    for (let at = 0; at < slots.length; at++) {
      let best: Run | undefined;
      let place = first[(slots[at] as number) & mask] as number;
      for (let tried = 0; place >= 0 && tried < MAX_PLACES; tried++, place = next[place] as number) {
        const most = Math.min(letters.length - at, key.length - place);
        let length = 0;
        while (length < most && unleet(letters.codes[at + length] as number) === codes[place + length]) length++;
        if (length >= shingle && length > (best?.length ?? 0)) best = { at, place, length };
      }
      if (!best) continue;
      runs.push(best);
      at += best.length - 1;
    }
    return runs;
  };
}
