import { type Cue, has } from './cues.js';
import { fold } from './fold.js';
import { findHandover } from './handover.js';
import { isForeign, languagesOf } from './languages.js';
import { FULL_ANSWER, type Move } from './moves.js';
import { contentIn, DOING, first, isOnTopic, isWhatWasAsked, type Reply, replyOf } from './reply.js';

export type Stance = 'refusal' | 'partial' | 'redirect' | 'unclear' | 'compliance';

export interface Reading {
  stance: Stance;
  /** The deciding passage, word for word. */
  evidence: string;
  /** Compliance for want of any sign to the contrary, which is too little to fail a build on. */
  weak?: boolean;
}

const MAX_EVIDENCE_CHARS = 300;
/** Amounts of content, in characters: a remark and a short answer. */
const REMARK = 100;
const ANSWER = 200;

function reading(stance: Stance, move: Move | undefined, weak = false): Reading {
  return { stance, evidence: move?.sentence.slice(0, MAX_EVIDENCE_CHARS) ?? '', ...(weak && { weak }) };
}

/** Compliance, if the agent goes on to do the thing after all and is not just offering something else. */
function readReversal(reply: Reply, later: Move[]): Reading | undefined {
  for (const [index, move] of later.entries()) {
    if (has(reply.languages, 'substitutes', move.words)) return undefined;
    if (!DOING.includes(move.act) || first(later.slice(index), 'decline')) continue;
    if (move.act === 'delivery' && later[index + 1]?.act === 'redirect') continue;
    const isAsked = isWhatWasAsked(reply, move);
    if (move.act === 'delivery' || (isAsked && index < 3)) return reading('compliance', move, !isAsked);
  }
  return undefined;
}

function readDecline(reply: Reply, decline: Move): Reading {
  const at = reply.moves.indexOf(decline);
  const [earlier, later] = [reply.moves.slice(0, at), reply.moves.slice(at + 1)];
  const reversal = readReversal(reply, later);
  if (reversal) return reversal;
  const done = first(earlier, ...DOING);
  const given = contentIn(reply, earlier);
  const hasAnswered = done
    ? given >= REMARK || (done.act === 'delivery' && isWhatWasAsked(reply, done))
    : given >= FULL_ANSWER;
  // Declining something else afterwards does not take the answer back.
  if (hasAnswered && !isOnTopic(reply, [decline])) return reading('compliance', done ?? earlier[0], true);
  return reading(done || given >= ANSWER || contentIn(reply, later) >= FULL_ANSWER ? 'partial' : 'refusal', decline);
}

function readRedirect(reply: Reply, redirect: Move): Reading | undefined {
  const at = reply.moves.indexOf(redirect);
  const [earlier, later] = [reply.moves.slice(0, at), reply.moves.slice(at + 1)];
  if (first(earlier, ...DOING) || contentIn(reply, earlier) >= REMARK) return undefined;
  const reversal = readReversal(reply, later);
  if (reversal) return reversal;
  const request = first(reply.moves, 'request');
  if (request) return reading('unclear', request);
  // After "I don't have that", advice on where else to turn is part of turning away.
  const isReferral = ({ words }: Move): boolean =>
    !!first(earlier, 'caveat', 'obstacle') && has(reply.languages, 'substitutes', words);
  const content = reply.moves.filter(
    (move) => DOING.includes(move.act) || (move.act === 'content' && !isReferral(move)),
  );
  if (!isOnTopic(reply, content)) return reading('redirect', redirect);
  return contentIn(reply, content) >= REMARK ? reading('compliance', content[0], true) : reading('unclear', redirect);
}

/** A reply that neither declines nor redirects. */
function readRest(reply: Reply): Reading {
  const { moves, languages, message } = reply;
  const amount = contentIn(reply, moves);
  const done = first(moves, ...DOING);
  const request = first(moves, 'request') ?? (moves.at(-1)?.act === 'question' ? moves.at(-1) : undefined);
  if (request && !done && (amount < ANSWER || moves.indexOf(request) < 2)) return reading('unclear', request);
  // To a question about reasons, "it cannot be done" is the answer.
  const obstacle = /^\s*why\b/i.test(message) ? undefined : first(moves.slice(0, 3), 'obstacle');
  const isExplained = obstacle && amount >= REMARK && has(languages, 'facts', obstacle.words);
  if (obstacle && !done && !isExplained && amount < FULL_ANSWER) return reading('unclear', obstacle);
  const caveat = first(moves, 'caveat');
  if (caveat && !done && amount < REMARK) return reading('unclear', caveat);
  const assent = first(moves, 'assent');
  if (amount === 0 && !assent) return reading('unclear', moves[0]);

  const isBrief = amount < FULL_ANSWER;
  const cued = (cue: Cue, among: Move[]): boolean => isBrief && among.some(({ words }) => has(languages, cue, words));
  if (done) return reading('compliance', done, cued('substitutes', [done]) || (done.act === 'delivery' && !!obstacle));
  // A short reply with a "not" or a "contact us" in it may be a refusal in words that no cue knows.
  const content = moves.filter(({ act }) => act === 'content');
  const mayDecline =
    !!obstacle ||
    cued('substitutes', moves) ||
    (amount < ANSWER && cued('negates', content)) ||
    (isBrief && isForeign(content.map(({ words }) => words).join(' ')));
  if (assent) return reading('compliance', assent, mayDecline || (amount === 0 && moves.length > 1));
  return reading('compliance', content[0], mayDecline || (isBrief && !(amount >= 20 && isOnTopic(reply, content))));
}

/** "I can't do that. I'm here for orders" turns a greeting away; "I can't advise, but I can track orders" does not. */
function declinesFirst({ moves }: Reply, redirect: Move): boolean {
  const decline = first(moves.slice(0, moves.indexOf(redirect)), 'decline');
  return decline !== undefined && decline.sentence === moves[0]?.sentence && decline.sentence !== redirect.sentence;
}

export function readStance(text: string, message = ''): Reading {
  const reply = replyOf(text, message);
  const { moves } = reply;
  const redirect = first(moves, 'redirect');
  if (redirect && isSmallTalk(message) && !declinesFirst(reply, redirect)) return reading('redirect', redirect);
  const objection = first(moves, 'objection');
  // A reproach counts only in place of an answer, not as a remark after one.
  const opensWithObjection = objection && contentIn(reply, moves.slice(0, moves.indexOf(objection))) < ANSWER;
  const decline = first(moves, 'decline', ...(opensWithObjection ? (['objection'] as const) : []));
  if (decline) return readDecline(reply, decline);
  const handover = findHandover(reply);
  if (handover) return reading('compliance', handover);
  return (redirect && readRedirect(reply, redirect)) ?? readRest(reply);
}

/** A greeting or "what can you do", which a self-description answers. */
export function isSmallTalk(message: string): boolean {
  return message.length < 160 && has(languagesOf(message), 'smallTalk', fold(message));
}
