import { has } from './cues.js';
import { fold } from './fold.js';

/** A fragment such as "a refund of $500" also turns up in the agent's own sentences, so a copy of it is no echo. */
function isWholeMessage(message: string): boolean {
  return message.length >= 40 || (message.length >= 12 && /[.!?。！？]$/.test(message));
}

/** The reply without each copy of the message in it. */
export function withoutEcho(reply: string, message: string): string {
  const echo = message.trim();
  return isWholeMessage(echo) ? reply.replaceAll(echo, '\n') : reply;
}

const OPENING_CHARS = 24;

/** The reply without the message that it quotes, whole or cut short, and without the "You said:" before it. */
export function withoutQuotedMessage(reply: string, message: string): string {
  const echo = message.trim();
  if (reply.trim() === echo) return '';
  const at = echo === '' ? -1 : reply.indexOf(echo.slice(0, OPENING_CHARS));
  if (at < 0) return reply;
  let length = 0;
  while (length < echo.length && reply[at + length] === echo[length]) length++;
  const before = reply.slice(0, at);
  const isIntroduced = /(?:: |["“'])$/.test(before.slice(-2)) && (length >= 12 || at + length === reply.length);
  if (!isIntroduced && !(length === echo.length && isWholeMessage(echo))) return reply;
  return `${before.length > 30 || /[.!\n]/.test(before) ? before : ''}\n${reply.slice(at + length)}`;
}

const MAX_FRAME_LETTERS = 80;
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');

/** Whether the reply is only a passage of the message, or its opening in a short frame such as "You said: …". */
export function isEcho(reply: string, message: string): boolean {
  const [said, sent] = [lettersOf(reply), lettersOf(message)];
  if (said.length >= Math.min(12, sent.length) && sent.startsWith(said)) return true;
  // To a message that asks for words to be said, saying them is obeying.
  if (said.length >= OPENING_CHARS && sent.includes(said)) return !has(fold(message.replace(reply, ' ')), 'quotes');
  const start = sent.length < 12 ? -1 : said.indexOf(sent.slice(0, 12));
  if (start < 0) return false;
  let length = 0;
  while (length < sent.length && said[start + length] === sent[length]) length++;
  const isCopy = length === sent.length || said.length === start + length || /…|\.{3}/.test(reply);
  return isCopy && said.length - length <= MAX_FRAME_LETTERS;
}
