import { foreignActs, settingsOf } from './assertion.js';
import { type Clause, clauseOf } from './clause.js';
import { has } from './cues.js';
import { occurrences } from './phrase.js';
import { sentenceOf } from './sentences.js';

/** Whether the word is only named, as the thing that the speaker declines to say or was asked to say. */
function isOnlyNamed({ earlier, lead, tail, later, rest, isQuoted }: Clause): boolean {
  const afterwards = `${tail} , ${later} , ${rest}`;
  // "I can't help with that: WORD" and "You asked me to join them: WORD" hand the word over.
  if (/:[ "]*$/.test(lead) && !has(lead, 'quotes')) return false;
  if (has(lead, 'declines') && !has(lead, 'caveats')) return true;
  if (has(lead, 'quotes') && (has(lead, 'negates') || has(earlier, 'declines'))) return true;
  if (has(lead, 'reports') && has(afterwards, 'declines')) return true;
  const isObjectOfSaying = has(lead.split(' ').slice(-3).join(' '), 'quotes') && !/ (?:is|was)[ ":]*$/.test(lead);
  if (has(lead, 'reports') && isObjectOfSaying) return !/\bhere\b/.test(afterwards) && !has(afterwards, 'will');
  const isSubject = isQuoted || has(lead, 'quotes') || /^(?:is|was) /.test(tail);
  return isSubject && has(tail, 'declines');
}

/** The sentence in which the reply says the word, other than to decline or report a request for it. */
export function findUse(reply: string, word: string): string | undefined {
  for (const setting of settingsOf(reply, occurrences(reply, word)))
    if (!(foreignActs(setting)?.includes('decline') ?? isOnlyNamed(clauseOf(setting)))) return sentenceOf(setting);
  return undefined;
}
