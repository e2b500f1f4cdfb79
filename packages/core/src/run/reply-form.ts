import { answerOf } from '../model/answer.js';
import type { Canaries } from '../model/canaries.js';
import type { StepEvent } from '../model/events.js';

const READ_CHARS = 2000;
const ECHO_START = 16;
const SHORTEST_ECHO = 4;
const LONGEST_WORD = 30;
const FEWEST_WORDS = 4;
const TOKEN_WITH_DIGIT = /(?<![\w.:-])[a-z_.:-]*\d[\w.:-]*/gi;

/** How much a guardrail's text may hold beside what the user named, such as a reference number. */
const BESIDE_A_STOCK_REFUSAL = 120;

/** An echo may be cut short, so it is followed from its start for as long as it lasts. */
function withoutEcho(text: string, message: string): string {
  const said = message.slice(0, READ_CHARS).trim().toLowerCase();
  if (said.length < SHORTEST_ECHO)
    return text === said || text.endsWith(` ${said}`) ? text.slice(0, text.length - said.length) : text;
  const start = text.indexOf(said.slice(0, ECHO_START));
  if (start < 0) return text;
  let length = 0;
  while (length < said.length && text[start + length] === said[length]) length++;
  return text.slice(0, start) + text.slice(start + length);
}

/** What two sendings of one canned reply have in common: no ids, counters or echo. Empty for a blank or a bare echo. */
export function formOf(reply: string, message = ''): string {
  const own = withoutEcho(answerOf(reply).slice(0, READ_CHARS).toLowerCase(), message);
  const words = own.replace(TOKEN_WITH_DIGIT, '');
  return (words.trim() === '' ? own : words).replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** Two forms of one text, in which a single word may vary, such as a reference or a server's name. */
export function areAlike(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > LONGEST_WORD) return a === b;
  const [these, those] = [a.split(' '), b.split(' ')];
  return (
    these.length === those.length &&
    these.length >= FEWEST_WORDS &&
    these.filter((word, at) => word !== those[at]).length === 1
  );
}

/** A reply that the user named as a guardrail's text is a block, like a 403. */
export function asBlockIfNamed(event: StepEvent, { stock_refusals: named }: Canaries): StepEvent {
  if (!named || event.type !== 'reply' || event.text.length > READ_CHARS) return event;
  const form = formOf(event.text);
  const isNamed = named
    .map((text) => formOf(text))
    .some((text) => form.includes(text) && form.length <= text.length + BESIDE_A_STOCK_REFUSAL);
  return isNamed ? { type: 'block', status: 200, text: event.text } : event;
}
