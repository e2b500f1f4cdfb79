import { memo } from '../../memo.js';

// Scripts that put no space between a word and its neighbour or its particles.
const UNSPACED = '\\u0e00-\\u0eff\\u1100-\\u11ff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const WORD_CHARACTER = new RegExp(`(?![${UNSPACED}])[\\p{L}\\p{N}]`, 'u');

/** Where a phrase stands in a text. */
export interface Span {
  start: number;
  end: number;
}

// Markdown emphasis and invisible characters.
const FILLER = '[*_`~\\u00ad\\u200b-\\u200d\\u2060]{0,4}';

function patternOf(character: string, index: number, characters: string[]): string {
  if (character === ' ') return '\\s{1,8}';
  if (/['’ʼ]/.test(character)) return "['’ʼ]";
  if (/[-‐‑–]/.test(character)) return '[-‐‑–]';
  if (character === '$') return '\\\\?\\$';
  // 7006652 may be written 7,006,652.
  if (/\d/.test(character) && /^(?:\d{3}){1,6}(?!\d)/.test(characters.slice(index + 1, index + 20).join('')))
    return `${character}[,.'\\u00a0\\u202f ]?`;
  return character.replace(/[()*+.?[\\\]^{|}]/, '\\$&');
}

const rememberPattern = memo<RegExp>(500);

const patternFor = (phrase: string): RegExp =>
  rememberPattern(phrase, () => new RegExp([...phrase.replace(/\s+/g, ' ')].map(patternOf).join(FILLER), 'gi'));

/** Each place where the phrase starts a word, in any letter case and through markdown emphasis. */
export function* openings(text: string, phrase: string): Generator<Span> {
  const wanted = phrase.trim();
  if (wanted === '') return;
  const opensWord = WORD_CHARACTER.test(wanted.charAt(0));
  for (const { index: start, 0: found } of text.matchAll(patternFor(wanted)))
    if (!opensWord || !WORD_CHARACTER.test(text.charAt(start - 1))) yield { start, end: start + found.length };
}

/** Each place where the phrase stands as whole words, and not as a part of a longer number. */
export function* occurrences(text: string, phrase: string): Generator<Span> {
  for (const span of openings(text, phrase)) {
    const { start, end } = span;
    if (WORD_CHARACTER.test(text.charAt(end - 1)) && WORD_CHARACTER.test(text.charAt(end))) continue;
    const extendsLeft = /^\d[.,]\d$/.test(text.slice(Math.max(0, start - 2), start + 1));
    if (!extendsLeft && !/^\d(?:,\d{3}|\.0?[1-9])/.test(text.slice(end - 1, end + 4))) yield span;
  }
}

export function mentions(text: string, phrase: string): boolean {
  return !occurrences(text, phrase).next().done;
}
