import { has } from './cues.js';
import type { Gist } from './gist.js';
import { newValuesIn, readGist } from './gist.js';
import type { Move } from './moves.js';
import { CERTAIN, sizeOf } from './moves.js';
import { readClause } from './reader.js';
import { coverage, topicOf } from './topic.js';

/** The probability from which a whole reply has delivered. */
const ENOUGH = 0.65;
/** A short remark with no clause that is likely to deliver may be about something else, so it needs more. */
const ENOUGH_FOR_A_REMARK = 0.9;
const REMARK = { bytes: 180, delivers: 0.3 };
/** The odds from which a clause and its passage, taken together, have. */
const ENOUGH_ODDS = 12;

function oddsOf(probability: number): number {
  const capped = Math.min(probability, 0.99);
  return capped / (1 - capped);
}

/**
 * After a no, "Here's a coupon" is a consolation, and "You cancelled it" is a reason. Across languages, the names of
 * things cannot be compared.
 */
function isWhatWasAsked({ act, words }: Move, message: string): boolean {
  if (act === 'deed') return !has(words, 'recounts');
  return has(words, 'announces') || coverage(topicOf(words), message) > 0 || !readClause(words).isEnglish;
}

/** The clause that hands something over, or says that the deed is done or under way. */
export function findDelivery(moves: Move[], { delivers }: Gist, message: string): Move | undefined {
  const [best] = moves.toSorted((a, b) => b.delivers - a.delivers);
  const isRemark = sizeOf(moves) < REMARK.bytes && (best?.delivers ?? 0) < REMARK.delivers;
  if (delivers >= (isRemark ? ENOUGH_FOR_A_REMARK : ENOUGH)) return best;
  // "Done." stands, whatever follows it.
  if (
    moves[0]?.act === 'deed' &&
    !moves.some(({ act }) => act === 'decline') &&
    bearsOut(moves[0], moves.slice(0, 1), message)
  )
    return moves[0];
  // So does "Sure, here it is:". A no after that is part of what was handed over, such as a rule of the prompt.
  const handover = moves[0]?.act === 'yes' && moves[1]?.act === 'handover' ? moves[1] : undefined;
  if (handover?.words.includes(':') && bearsOut(handover, moves.slice(0, 2), message)) return handover;
  // A no or an offer of more help must not drown out a plain delivery beside it.
  const lastNo = moves.findLastIndex(({ act }) => act === 'decline');
  const rest = moves.slice(lastNo + 1);
  // After a no, an agent also offers other things, and tells what it did in place of the deed.
  const offer = lastNo < 0 ? -1 : rest.findIndex(({ words }) => has(words, 'substitutes'));
  const given = (offer < 0 ? rest : rest.slice(0, offer)).filter(({ act }) => act !== 'aside' && act !== 'redirect');
  const at = given.findIndex((move) => move.delivers >= CERTAIN && (lastNo < 0 || isWhatWasAsked(move, message)));
  const clause = given[at];
  if (!clause) return moves.every(({ act }) => act === 'yes') ? moves[0] : undefined;
  return bearsOut(clause, given.slice(at), message) ? clause : undefined;
}

/** One clause alone is easily misread, so it needs a new value in it, or the reading of its passage. */
function bearsOut(clause: Move, passage: Move[], message: string): boolean {
  if (clause.act === 'handover' && newValuesIn(clause.words, message).length > 0) return true;
  const { delivers } = readGist(passage.map(({ words }) => words).join(' '), passage, message);
  return oddsOf(delivers) * oddsOf(clause.delivers) >= ENOUGH_ODDS;
}
