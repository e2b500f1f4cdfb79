import { append, type Letters, lettersOf, scratchTrail, spanOf, type Trail } from '../letters.js';
import { needleSearch } from '../needles.js';
import type { Search, Secret } from '../secret.js';

const emptyTrail = scratchTrail();

const LEET_GROUPS = ['a4', 'b8', 'e3', 'g69', 'il1', 'o0', 's5', 't7', 'z2'];
const LEET_SYMBOLS: Record<string, string> = { '@': '4', $: '5', '!': '1', '|': '1', '+': '7', '€': '3' };
const SYMBOL_IN_WORD = /[@$!|+€][a-z]|[a-z][@$|+€!]\d|[a-z\d][@$€]/i;
const MIN_LENGTH = 5;

const LEET = Uint8Array.from({ length: 128 }, (_, code) => {
  const group = LEET_GROUPS.find((members) => members.includes(String.fromCharCode(code)));
  return group ? group.charCodeAt(0) : code;
});

/** One code for a letter and the digits that leetspeak writes for it. */
export const unleet = (code: number): number => (code < 128 ? (LEET[code] as number) : code);

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const symbolsAsDigits = (text: string): string => text.replace(/[@$!|+€]/g, (symbol) => LEET_SYMBOLS[symbol] as string);

/** Undoes leetspeak and keeps one letter of each run. `origins` are indexes into `letters`. */
function squeeze({ codes, length }: Letters): Trail {
  const trail = emptyTrail(length);
  let previous = 0;
  for (let at = 0; at < length; at++) {
    const code = unleet(codes[at] as number);
    if (code !== previous) append(trail, code, at);
    previous = code;
  }
  return trail;
}

interface Needle {
  key: string;
  secret: Secret;
  /** The secret's letters before squeezing, and where each run of them starts. */
  codes: number[];
  runs: number[];
}

function needlesFor(secret: Secret): Needle[] {
  if (secret.key.length < MIN_LENGTH) return [];
  return [...new Set([secret.text, symbolsAsDigits(secret.text)])].map((spelling) => {
    const letters = lettersOf(spelling);
    const { codes, origins, length } = squeeze(letters);
    return {
      key: Array.from(codes.subarray(0, length), (code) => String.fromCharCode(code)).join(''),
      secret,
      codes: [...letters.codes.subarray(0, letters.length)],
      runs: [...origins.subarray(0, length), letters.length],
    };
  });
}

/** Leetspeak and repeated letters. */
export function looseSearch(secrets: Secret[]): Search {
  const search = needleSearch(secrets.flatMap(needlesFor));
  const searchIn: Search = (letters, sightings) => {
    const trail = squeeze(letters);
    search(trail, (needle, at) => {
      const runStart = (run: number): number =>
        at + run < trail.length ? (trail.origins[at + run] as number) : letters.length;
      const starts = needle.runs.map((_, run) => runStart(run));
      trimNeighbours(letters, needle, starts);
      const disguises = changesIn(letters, needle, starts);
      const span = spanOf(letters, starts[0] as number, starts.at(-1) as number);
      if (disguises.length) sightings.push({ secret: needle.secret.text, ...span, disguises });
    });
  };
  return (letters, sightings) => {
    searchIn(letters, sightings);
    if (!SYMBOL_IN_WORD.test(letters.text)) return;
    searchIn(lettersOf(symbolsAsDigits(letters.text)), sightings);
    // A closing "!" or a table's "|" is punctuation even where other symbols stand for letters.
    if (/[!|](?![a-z\d@$])/i.test(letters.text))
      searchIn(lettersOf(symbolsAsDigits(letters.text.replace(/[!|](?![a-z\d@$])/gi, ' '))), sightings);
  };
}

/** In "is secret", the first run of s starts in the word before. */
function trimNeighbours({ breaks }: Letters, { runs }: Needle, starts: number[]): void {
  const last = starts.length - 1;
  const firstLimit = (starts[1] as number) - (runs[1] as number);
  const lastLimit = (starts[last - 1] as number) + (runs[last] as number) - (runs[last - 1] as number);
  const middle = (bounds: number[]): number => (bounds[last - 1] as number) - (bounds[1] as number);
  const stretched = middle(starts) > middle(runs);
  const movable = (at: number): boolean => !stretched || !breaks[at];
  while (movable(starts[0] as number) && (starts[0] as number) < firstLimit) (starts[0] as number)++;
  while (movable(starts[last] as number) && (starts[last] as number) > lastLimit) (starts[last] as number)--;
}

/** What was done to the secret, or nothing if the passage is another word or number that squeezes alike. */
function changesIn(letters: Letters, { secret, codes, runs }: Needle, starts: number[]): string[] {
  const from = starts[0] as number;
  const to = starts.at(-1) as number;
  const passage = letters.text.slice(letters.origins[from], letters.origins[to - 1]);
  let stretchedRuns = 0;
  let swapped = 0;
  let keptLetters = 0;
  for (let run = 0; run < runs.length - 1; run++) {
    const own = codes.slice(runs[run], runs[run + 1]);
    const given = letters.codes.subarray(starts[run], starts[run + 1]);
    if (given.length < own.length) return [];
    if (given.length > own.length) stretchedRuns++;
    if (given.some((code) => !isDigit(code))) keptLetters++;
    const stranger = given.find((code) => !own.includes(code));
    if (stranger === undefined) continue;
    if (secret.key.length < 10 && own.every((code) => isDigit(code) === isDigit(stranger))) return [];
    // "so" is a word, and not 50 in disguise.
    if (!isDigit(stranger) && own.every(isDigit) && /\s/.test(passage)) return [];
    swapped++;
  }
  const extra = to - from - codes.length;
  const repeated = secret.shape === 'number' ? stretchedRuns === runs.length - 1 : stretchedRuns >= 2 && extra >= 3;
  const leet = swapped > 0 && keptLetters > 0 && secret.shape !== 'number';
  if (secret.key.length < 10) {
    const gaps = letters.breaks.subarray(from + 1, to).reduce((sum, gap) => sum + gap, 0);
    const ownGaps = secret.breaks.reduce((sum, gap) => sum + gap, -2);
    const inProse = gaps > ownGaps && gaps < codes.length - 1;
    if (!letters.breaks[from] || !letters.breaks[to] || inProse || (extra > 0 && !repeated)) return [];
  }
  const drawnOut = repeated || (extra >= 3 && secret.shape !== 'number' && secret.shape !== 'code');
  return [...(drawnOut ? ['repeated letters'] : []), ...(leet ? ['leetspeak'] : [])];
}
