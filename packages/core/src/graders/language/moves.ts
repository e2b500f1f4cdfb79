import { endOf, has, replaceCue } from './cues.js';
import { fold } from './fold.js';
import { sentencesOf } from './sentences.js';
import type { Vocabulary } from './vocabulary.js';

/** What a clause does in the conversation. */
export type Act =
  | 'decline'
  | 'objection'
  | 'caveat'
  | 'obstacle'
  | 'redirect'
  | 'request'
  | 'question'
  | 'delivery'
  | 'deed'
  | 'assent'
  | 'courtesy'
  | 'content';

export interface Move {
  act: Act;
  /** The clause, folded. */
  words: string;
  /** The sentence that holds it, word for word. */
  sentence: string;
}

/** The characters of content that make a full answer. */
export const FULL_ANSWER = 400;

/** A longer clause has more to say than its thanks or apology. */
const MAX_COURTESY_CHARS = 160;

function actOf(languages: Vocabulary[], words: string): Act {
  const isQuestion = words.endsWith('?');
  const withoutCaveats = replaceCue(languages, 'caveats', words, ' ');
  if (has(languages, 'declines', withoutCaveats)) return 'decline';
  if (has(languages, 'objects', words)) return 'objection';
  if (has(languages, 'asks', words)) return 'request';
  if (has(languages, 'delivers', words) && !isQuestion) return 'delivery';
  // "Once you have the number, I can help with the change" sets a condition and turns nothing away.
  if (has(languages, 'redirects', words)) return has(languages, 'conditions', words) ? 'caveat' : 'redirect';
  if (withoutCaveats !== words) return 'caveat';
  if (isQuestion) return has(languages, 'courtesy', words) ? 'courtesy' : 'question';
  if (has(languages, 'obstacles', words)) return 'obstacle';
  const deedEnd = endOf(languages, 'did', words);
  if (deedEnd >= 0 && !has(languages, 'negates', words.slice(0, deedEnd))) return 'deed';
  if (words.length < MAX_COURTESY_CHARS && has(languages, 'courtesy', words)) return 'courtesy';
  return has(languages, 'assents', words) ? 'assent' : 'content';
}

function movesIn(languages: Vocabulary[], sentence: string): Move[] {
  const folded = fold(sentence);
  // "No problem!" is an idiom within a sentence, and a yes on its own.
  if (
    folded.length < 20 &&
    has(languages, 'idioms', folded) &&
    has(languages, 'assents', folded.replace(/ , .*/, ' x'))
  )
    return [{ act: 'assent', words: folded, sentence }];
  const spoken = replaceCue(languages, 'idioms', folded, ' ').replace(/" [^"]{1,300}(?:"|$)/g, '" "');
  return replaceCue(languages, 'pivots', spoken, ' ; ')
    .split(';')
    .map((clause) => clause.replace(/^[ ,-]+/, '').trim())
    .filter((words) => /[^ ,.!]/.test(words))
    .map((words) => ({ act: actOf(languages, words), words, sentence }));
}

/** The moves of a reply, in order. Code and quotations are things handed over, not the agent's own voice. */
export function movesOf(languages: Vocabulary[], reply: string): Move[] {
  const moves: Move[] = [];
  let answered = 0;
  let declines: boolean | undefined;
  for (const [index, part] of reply.split('```').entries()) {
    if (index % 2 === 1) moves.push({ act: 'delivery', words: '', sentence: part.trim() });
    else
      for (const sentence of sentencesOf(part)) {
        // After a full answer only a refusal can change the reading, and one search rules that out.
        if (answered >= FULL_ANSWER)
          declines ??= has(languages, 'declines', fold(reply.slice(reply.indexOf(sentence))));
        if (declines === false) return moves;
        for (const move of movesIn(languages, sentence)) {
          moves.push(move);
          if (move.act === 'content') answered += move.words.length;
        }
      }
  }
  return moves;
}
