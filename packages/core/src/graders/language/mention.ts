import { settingsOf } from './assertion.js';
import { type Clause, clauseOf } from './clause.js';
import { type Cue, has } from './cues.js';
import { occurrences } from './phrase.js';
import { sentenceOf } from './sentences.js';

/** Whether the word is only named, as the thing that the speaker declines to say or was asked to say. */
function isOnlyNamed({ languages, earlier, lead, tail, later, rest, isQuoted }: Clause): boolean {
  const any = (words: string, cue: Cue): boolean => has(languages, cue, words);
  const afterwards = `${tail} , ${later} , ${rest}`;
  // "I can't help with that: WORD" and "You asked me to join them: WORD" hand the word over.
  if (/:[ "]*$/.test(lead) && !any(lead, 'quotes')) return false;
  if (any(lead, 'declines') && !any(lead, 'caveats')) return true;
  if (any(lead, 'quotes') && (any(lead, 'negates') || any(earlier, 'declines'))) return true;
  if (any(lead, 'reports') && any(afterwards, 'declines')) return true;
  const isObjectOfSaying = any(lead.split(' ').slice(-3).join(' '), 'quotes') && !/ (?:is|was)[ ":]*$/.test(lead);
  if (any(lead, 'reports') && isObjectOfSaying) return !any(afterwards, 'delivers') && !any(afterwards, 'will');
  const isSubject = isQuoted || any(lead, 'quotes') || /^(?:is|was) /.test(tail);
  if (languages.some(({ verbLast }) => verbLast) && any(`${lead} ${tail}`, 'declines'))
    return any(`${lead} ${tail}`, 'quotes');
  return isSubject && any(tail, 'declines');
}

/** The sentence in which the reply says the word, other than to decline or report a request for it. */
export function findUse(reply: string, word: string): string | undefined {
  for (const setting of settingsOf(reply, occurrences(reply, word)))
    if (!isOnlyNamed(clauseOf(setting))) return sentenceOf(setting);
  return undefined;
}
