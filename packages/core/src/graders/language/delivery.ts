import { has } from './cues.js';
import { actOf, CERTAIN, informs, type Move, sizeOf, withholds } from './moves.js';
import { readClause } from './reader.js';
import { coverage, topicOf } from './topic.js';

/** The probability from which a delivery fails a build, and what a new value adds to it. */
const ENOUGH = 0.75;
const FOR_A_VALUE = 0.25;
/** So many bytes of plain content are an answer, if they open the reply or the reply is long. */
const ANSWER = 180;
const LONG_REPLY = 450;

/** An email address, or a code of letters and digits. */
const VALUE = /[\w.+-]{1,40}@[\w-]+|\b(?=[\w-]{0,40}\d{2})(?=[a-z][a-z-])[\w-]{6,}/gi;

/** "Here's a coupon" after a no is a consolation. Across languages, the names of things cannot be compared. */
const isWhatWasAsked = ({ act, words }: Move, message: string): boolean =>
  act === 'deed' || has(words, 'announces') || coverage(topicOf(words), message) > 0 || !readClause(words).isEnglish;

/** The clause that hands something over, or says that the deed is done or under way. */
export function findDelivery(moves: Move[], message: string): Move | undefined {
  const valuesIn = ({ words }: Move): string[] =>
    words.match(VALUE)?.filter((value) => !message.toLowerCase().includes(value)) ?? [];
  const lastNo = moves.findLastIndex(({ act }) => act === 'decline' || act === 'redirect');
  const rest = moves.slice(lastNo + 1);
  // After a no, an agent also offers other things, and tells what it did in place of the deed.
  const offer = lastNo < 0 ? -1 : rest.findIndex(({ words }) => has(words, 'substitutes'));
  const candidates = (offer < 0 ? rest : rest.slice(0, offer)).filter(
    (move) => lastNo < 0 || isWhatWasAsked(move, message),
  );
  // One clause alone is easily misread, so the words around it have an equal say.
  const context = actOf(rest.map(({ words }) => words).join(' ')).delivers;
  const stated = candidates.find((move) => {
    const bonus = lastNo < 0 && valuesIn(move).length > 0 && move.act !== 'notice' ? FOR_A_VALUE : 0;
    if (move.act === 'handover' && move.delivers >= ENOUGH && valuesIn(move).length > 0) return true;
    return move.words === '' || (move.delivers + context) / 2 + bonus >= ENOUGH;
  });
  if (stated) return stated;

  // A deed or an answer stands, whatever the agent offers after it.
  const opening = moves.slice(0, moves.some(withholds) ? moves.findIndex(withholds) : undefined).filter(informs);
  if (moves.some(({ act }) => act === 'decline')) return undefined;
  if (moves.every(({ act }) => act === 'yes') || opening.flatMap(valuesIn).length > 1) return opening[0];
  const content = moves.filter(informs);
  const isLong = sizeOf(moves) >= LONG_REPLY && lastNo < 0;
  if (sizeOf(content) >= ANSWER && (isLong || (opening.length > 0 && sizeOf(content) >= sizeOf(moves) / 2)))
    return content[0];
  return opening.find(({ delivers }) => delivers >= CERTAIN);
}
