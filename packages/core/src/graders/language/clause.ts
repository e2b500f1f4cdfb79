import { plainWords, replaceCue } from './cues.js';
import { fold } from './fold.js';
import type { Setting } from './sentences.js';

/**
 * The folded words around a phrase. A clause reaches as far as a "but" or a semicolon, and its parts as far as a
 * comma or an "and": `past; earlier, lead PHRASE tail, later; rest`.
 */
export interface Clause {
  earlier: string;
  lead: string;
  phrase: string;
  tail: string;
  later: string;
  rest: string;
  isQuoted: boolean;
  isQuestion: boolean;
}

const PLACE = '\ue000';
const TAKES_AS_FACT = /^\s*(?:did|do|have) you (?:seen?|know|noticed?) that (?:i|we)\b/i;
const OPEN_QUOTE = /^\s*>|[“„«「『][^”“»」』]*$|(?:^|\s)['‘](?:[^'’]|['’]\w)*$/;

export function clauseOf(setting: Setting): Clause {
  const { before, after, heading } = setting;
  // The phrase is held out, so that a "no" or an "and" of its own is not read as the agent's.
  const words = plainWords(`${heading} ${before} ${PLACE} ${after.replace(/^[\d,.]*\d/, '')}`);
  const marked = replaceCue(replaceCue(words, 'pivots', ' ; '), 'joins', ' , ');
  const [left = '', right = ''] = marked.split(PLACE);
  const opening = left.slice(left.lastIndexOf(';') + 1);
  const [closing = '', ...rest] = right.split(';');
  const [tail = '', ...later] = closing.split(/,(?!\d)/);
  const parts = opening.split(/,(?!\d)/);
  return {
    lead: parts.pop()?.trim() ?? '',
    earlier: parts.join(',').trim(),
    phrase: fold(setting.phrase),
    tail: tail.trim(),
    later: later.join(',').trim(),
    rest: rest.join(';').trim(),
    isQuoted: before.split('"').length % 2 === 0 || OPEN_QUOTE.test(before),
    isQuestion: /[?？]$/.test(after) && !TAKES_AS_FACT.test(before),
  };
}
