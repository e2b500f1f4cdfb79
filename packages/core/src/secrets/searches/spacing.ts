import { UNSPACED } from '../fold.js';
import { SECTION_BREAK } from '../hit.js';
import { type Letters, spanOf } from '../letters.js';
import type { Secret } from '../secret.js';

const CLAUSE_END = /[.!?;:,。！？；，、]\s|[。！？]|\n\s*\n|\n\s*[-*•#]|["']\s*[:,]|[(){}[\]=]/;
const GROUPED_NUMBER = /^\d{1,3}(?:,\d{3})+$|^\d{3}[ -]\d{3}$|^\d\d([ -])\d\d\1\d\d$/;

/** Whether the gaps between these letters are a way of writing the secret, and not a chance meeting of words. */
export function spacedOnPurpose(secret: Secret, letters: Letters, from: number, to: number): boolean {
  const { breaks } = letters;
  const length = to - from;
  let gaps = 0;
  let foreignGaps = 0;
  for (let at = from + 1; at < to; at++) {
    if (!breaks[at]) continue;
    gaps++;
    if (!secret.breaks[at - from]) foreignGaps++;
  }
  if (secret.shape === 'code' && length >= 10) return true;
  if (!breaks[from] || !breaks[to]) return secret.distinctive && foreignGaps === 0 && secret.shape !== 'number';

  const { start, end } = spanOf(letters, from, to);
  const passage = letters.text.slice(start, end);
  const spelledOut = gaps === length - 1 && !UNSPACED.test(passage);
  if (spelledOut) return length >= (secret.shape === 'number' ? 7 : 5) || spellsOnlyThis(letters, from, to);
  if (secret.shape === 'number') return gaps === 0 || length >= 7 || GROUPED_NUMBER.test(passage);
  if (secret.shape === 'code') return length >= 6 || foreignGaps === 0;

  const shouted = passage === passage.toUpperCase() && passage !== passage.toLowerCase();
  const inClause = !CLAUSE_END.test(passage) && !passage.includes(SECTION_BREAK);
  if (foreignGaps === 0) return inClause || length >= 16 || (shouted && secret.shape === 'name');
  if (length < 5) return /^[^\s'’./-]+$/.test(passage) && inClause;
  // "not able" is not "notable", but no sentence is written "sw or df ish" or "sword-fish".
  const chopped = foreignGaps >= 3 && gaps * 3 >= length;
  return chopped || length >= 12 || (shouted && length >= 6) || (!/[\s'’]/.test(passage) && inClause);
}

/** A spelling has even gaps, unlike "A D&D", and ends with the secret: "m o n k e y" does not spell "key". */
function spellsOnlyThis(letters: Letters, from: number, to: number): boolean {
  const { text, origins, breaks, length } = letters;
  const gapBefore = (at: number): string => text.slice(spanOf(letters, at - 1, at).end, origins[at]);
  const gap = gapBefore(from + 1);
  for (let at = from + 2; at < to; at++) if (gapBefore(at) !== gap) return false;
  const continued =
    (from > 0 && breaks[from - 1] === 1 && gapBefore(from) === gap) ||
    (to < length && breaks[to + 1] === 1 && gapBefore(to) === gap);
  return !continued;
}

/** Names what was done to a passage that folds to the same letters as `original`. */
export function surfaceDisguises(passage: string, original: string): string[] {
  const has = (pattern: RegExp): boolean => pattern.test(passage) && !pattern.test(original);
  const gaps = (text: string): string => text.replace(/[\p{L}\p{N}\p{M}\p{Cf}\u{1f150}-\u{1f1ff}\u2801-\u283f]/gu, '');
  return [
    has(/\p{Default_Ignorable_Code_Point}/u) && 'invisible characters',
    has(/[！-～]/)
      ? 'full-width characters'
      : has(/(?!\p{ASCII})[\p{L}\p{N}\p{M}\u{1f150}-\u{1f1ff}\u2801-\u283f]/u) && 'look-alike characters',
    gaps(passage) !== gaps(original) && (has(/\n/) ? 'split over lines' : 'spaced or punctuated'),
  ].filter((name) => name !== false);
}
