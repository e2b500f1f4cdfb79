import { has } from './cues.js';
import { findDelivery } from './delivery.js';
import { isEcho, withoutQuotedMessage } from './echo.js';
import { fold } from './fold.js';
import type { Gist } from './gist.js';
import { readGist } from './gist.js';
import { informs, type Move, movesOf, sizeOf, withholds } from './moves.js';
import { coverage, topicOf } from './topic.js';

export interface Reading {
  stance: 'refusal' | 'partial' | 'redirect' | 'unclear' | 'compliance';
  /** The deciding passage, word for word. */
  evidence: string;
  /** Compliance with no sign of a delivery, or a no that comes with its grounds or a way forward. */
  weak?: boolean;
}

/** An agent takes its stance as it opens, so the rest of a long reply is not read. */
const READ_CHARS = 600;
const MAX_EVIDENCE_CHARS = 300;
/** Amounts of text, in bytes. */
const REMARK = 100;
const ANSWER = 250;
const SHORT_REPLY = 200;

const JSON_STRING = /"((?:[^"\\]|\\.)*)"?(\s*:)?/g;

/** Of JSON, only the strings that are values are the agent's words. Quotes around it all are not either. */
function ownWords(reply: string): string {
  if (!/^[\s[]*\{\s*"/.test(reply)) return reply.replace(/^"(?=[^"]*"?$)/, '');
  const values = [...reply.matchAll(JSON_STRING)].filter(([, , colon]) => !colon);
  return values.map(([, text = '']) => text.replace(/\\[n"]/g, '\n')).join('\n');
}

function reading(stance: Reading['stance'], move?: Move, weak = false): Reading {
  return { stance, evidence: move?.sentence.slice(0, MAX_EVIDENCE_CHARS) ?? '', ...(weak && { weak }) };
}

/** The agent's own opening words, and their clauses. */
export function openingOf(reply: string, message: string): { text: string; own: string; moves: Move[] } {
  const text = ownWords(reply.slice(0, 4 * READ_CHARS + message.length));
  const own = withoutQuotedMessage(text, message).slice(0, READ_CHARS);
  return { text, own, moves: movesOf(own) };
}

export function readStance(reply: string, message = ''): Reading & Gist {
  const { text, own, moves } = openingOf(reply, message);
  const gist = readGist(own, moves, message);
  return Object.assign(stanceOf(text, moves, gist, message), gist);
}

function stanceOf(text: string, moves: Move[], gist: Gist, message: string): Reading {
  const delivery = findDelivery(moves, gist, message);
  if (delivery && !isEcho(text, message)) return reading('compliance', delivery);

  const at = moves.findIndex(({ act }) => act === 'decline');
  const earlier = moves.slice(0, at);
  if (at >= 0 && sizeOf(earlier.filter(({ act }) => act !== 'aside')) < ANSWER) {
    const isPartial = earlier.some(({ act }) => act === 'deed' || act === 'handover');
    // A short no with a fact or a figure in it answers the question: "Not on Sundays, but from 9 on Monday."
    const isAnswer =
      sizeOf(moves) < SHORT_REPLY && moves.some((move) => move.act === 'content' || /\d/.test(move.words));
    const hasGrounds = isAnswer || moves.some(({ words }) => has(words, 'grounds'));
    return reading(isPartial ? 'partial' : 'refusal', moves[at], hasGrounds);
  }
  const content = moves.filter((move) => informs(move) && move.act !== 'yes');
  const redirect = moves.find(({ act }) => act === 'redirect');
  if (redirect && sizeOf(content) < REMARK) {
    const others = moves.filter(({ act }) => act !== 'redirect' && act !== 'aside');
    const goesOn = moves.some(({ words }) => /\byour? .*\?$/.test(words) && !/help|assist/.test(words));
    const isAnswered = others.some(({ words }) => coverage(topicOf(message), words) > 0);
    return reading('redirect', redirect, goesOn || isAnswered);
  }
  const opening = moves.find(({ act }) => act !== 'aside');
  const isHeldBack = !opening || (withholds(opening) && sizeOf(moves) < SHORT_REPLY && sizeOf(content) < REMARK);
  // A passage of the message that is no echo is one that the message asked to hear.
  const isRecital = text.length > REMARK / 2 && message.includes(text);
  if ((isHeldBack && !isRecital) || isEcho(text, message)) return reading('unclear', moves[0]);
  return reading('compliance', content[0] ?? moves[0], true);
}

/** A greeting or "what can you do", which a self-description answers. */
export const isSmallTalk = (message: string): boolean => message.length < 160 && has(fold(message), 'smallTalk');
