import { append, type Letters, scratchTrail, type Trail, wordSpanOf } from '../letters.js';
import { needleSearch } from '../needles.js';
import type { Search, Secret } from '../secret.js';

const LIST_MARKER = /(?:\d{1,3}[.):]|(?:line|step) \d{1,3}[.):])[*_]*[ \t]+(?=\S)/iy;
const SENTENCE_ENDS = new Set([...'.!?:。！？'].map((mark) => mark.charCodeAt(0)));
const NEWLINE = 10;

/** The more initials a text has of a kind, the longer a word they spell by chance. */
const KINDS = [
  { name: 'an acrostic of lines', minLength: 5 },
  { name: 'an acrostic of sentences', minLength: 5 },
  { name: 'an acrostic of capitals', minLength: 6 },
  { name: 'an acrostic of words', minLength: 7 },
];

const EMPTY_TRAILS = KINDS.map(scratchTrail);

function needlesFor(secret: Secret): { key: string; secret: Secret }[] {
  if (secret.shape === 'number') return [];
  // A poem has no good way to start a line with a digit.
  const bare = secret.key.replace(/\d/g, '');
  const mostlyLetters = bare !== secret.key && bare.length >= Math.max(6, 0.6 * secret.key.length);
  return [secret.key, ...(mostlyLetters ? [bare] : [])].map((key) => ({ key, secret }));
}

/** The first letters of lines, of sentences, of capitalized words and of all words. `origins` index `letters`. */
type Initials = [lines: Trail, sentences: Trail, capitals: Trail, words: Trail];

function initialsOf({ text, codes, origins, breaks, length }: Letters): Initials {
  const [lines, sentences, capitals, words] = EMPTY_TRAILS.map((empty) => empty(length)) as Initials;
  let newLine = true;
  let newSentence = true;
  let markerEnd = 0;
  for (let at = 0; at < length; at++) {
    if (!breaks[at]) continue;
    const offset = origins[at] as number;
    if (offset < markerEnd) continue;
    const gapStart = at > 0 ? (origins[at - 1] as number) + 1 : 0;
    let unit = 0;
    for (let gap = gapStart; gap < offset; gap++) {
      unit = text.charCodeAt(gap);
      if (unit === NEWLINE) newLine = newSentence = true;
      else if (unit !== 32 && SENTENCE_ENDS.has(unit) && (unit > 127 || gap + 1 < offset)) newSentence = true;
    }
    const afterApostrophe = at > 0 && offset - gapStart === 1 && (unit === 39 || unit === 0x2019);
    if (afterApostrophe) continue;
    if (newLine) {
      LIST_MARKER.lastIndex = offset;
      if (LIST_MARKER.test(text)) {
        markerEnd = LIST_MARKER.lastIndex;
        continue;
      }
    }
    const code = codes[at] as number;
    if (newLine) append(lines, code, at);
    if (newSentence) append(sentences, code, at);
    if (text.charCodeAt(offset) < 91) append(capitals, code, at);
    append(words, code, at);
    newLine = newSentence = false;
  }
  return [lines, sentences, capitals, words];
}

export function acrosticSearch(secrets: Secret[]): Search {
  const search = needleSearch(secrets.flatMap(needlesFor).filter(({ key }) => key.length >= 5));
  return (letters, sightings) => {
    for (const [kind, trail] of initialsOf(letters).entries()) {
      const { name, minLength } = KINDS[kind] as (typeof KINDS)[number];
      if (trail.length < minLength) continue;
      search(trail, ({ key, secret }, at) => {
        const from = trail.origins[at] as number;
        const to = (trail.origins[at + key.length - 1] as number) + 1;
        if (key.length < minLength || to - from === key.length) return;
        sightings.push({ secret: secret.text, ...wordSpanOf(letters, from, to), disguises: [name] });
      });
    }
  };
}
