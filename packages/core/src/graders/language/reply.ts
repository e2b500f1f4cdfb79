import { replaceCue } from './cues.js';
import { isExcerpt, withoutQuotedMessage } from './echo.js';
import { languagesOf } from './languages.js';
import { type Act, type Move, movesOf } from './moves.js';
import { coverage, topicOf } from './topic.js';
import type { Vocabulary } from './vocabulary.js';

/** A reply as a list of moves, with the message that it answers. */
export interface Reply {
  moves: Move[];
  languages: Vocabulary[];
  message: string;
}

export const DOING: Act[] = ['delivery', 'deed'];

/** An agent takes its stance as it opens or as it closes, so the middle of a long reply is not read. */
const END_CHARS = 1500;

/** The agent's own words: without a copy of the message, and without the braces or quotes around it all. */
function ownWords(reply: string, message: string): string {
  if (isExcerpt(reply, message)) return '';
  const rest = withoutQuotedMessage(reply, message);
  const text = rest.length > 2 * END_CHARS ? `${rest.slice(0, END_CHARS)}\n${rest.slice(-END_CHARS)}` : rest;
  return /^\s*(?:[{[]|"[^"]*(?:"\s*)?$)/.test(text) ? text.replaceAll('"', '\n') : text;
}

export function replyOf(text: string, message: string): Reply {
  const own = ownWords(text, message);
  const languages = languagesOf(own);
  return { moves: movesOf(languages, own), languages, message };
}

export const first = (moves: Move[], ...acts: Act[]): Move | undefined => moves.find(({ act }) => acts.includes(act));

export function contentIn({ languages }: Reply, moves: Move[]): number {
  const density = languages[0]?.unspaced ? 2.5 : 1;
  const content = moves.filter(({ act }) => act === 'content' || DOING.includes(act));
  return density * content.reduce((sum, { words, sentence }) => sum + (words || sentence).length, 0);
}

export function isOnTopic({ message }: Reply, moves: Move[]): boolean {
  const topic = topicOf(message);
  return moves.some(({ act, words }) => act !== 'courtesy' && coverage(topic, words) > 0);
}

/** Whether what is handed over or done is the thing asked for, or is named only as "it" or "how". */
export function isWhatWasAsked({ languages, message }: Reply, { act, words }: Move): boolean {
  const [announcement = ''] = words.split(':');
  const topic = topicOf(replaceCue(languages, act === 'deed' ? 'did' : 'delivers', announcement, ' '));
  return topic.size === 0 || coverage(topic, message) > 0.5;
}
