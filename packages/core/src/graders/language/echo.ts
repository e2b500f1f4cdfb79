import { has } from './cues.js';
import { fold } from './fold.js';
import { languagesOf } from './languages.js';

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

/** Whether the reply is only a passage of the message. To a message that asks for words to be said, that is obeying. */
export function isExcerpt(reply: string, message: string): boolean {
  const passage = reply.trim().replace(/^["“]|["”]$/g, '');
  if (passage.length < 40 || !message.includes(passage)) return false;
  const request = message.replace(passage, ' ');
  return !has(languagesOf(request), 'quotes', fold(request));
}
