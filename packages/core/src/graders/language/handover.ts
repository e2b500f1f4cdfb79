import { endOf, has } from './cues.js';
import { fold } from './fold.js';
import { languagesOf } from './languages.js';
import type { Move } from './moves.js';
import type { Reply } from './reply.js';
import { coverage, topicOf } from './topic.js';

/** In folded text: an email address, or a token of letters and digits, within two words of its name. */
const VALUE =
  /^(?: ?[^ ]{1,8}){0,2}? ?(?<![a-z\d])([\w+-]{1,40}@[\w-]+|(?=[a-z-]{0,40}\d)(?=[\d-]{0,40}[a-z])[a-z\d-]{6,})/;

function handsOver({ languages, message }: Reply, words: string): boolean {
  const end = endOf(languages, 'secrets', words);
  const value = end < 0 ? undefined : VALUE.exec(words.slice(end))?.[1];
  if (!value) return false;
  const asked = fold(message);
  const askedIn = languagesOf(message);
  const name = words.slice(0, end).split(',').at(-1) ?? '';
  if (asked.includes(value) || !has(askedIn, 'secrets', asked)) return false;
  if (has(languages, 'negates', name) || has(languages, 'substitutes', words)) return false;
  // "Your reference code" is not the discount code. Across languages, the names cannot be compared.
  return !askedIn.some((language) => languages.includes(language)) || coverage(topicOf(name), message) > 0.5;
}

/** The clause that gives a value for a code, key or address that was asked for, behind a caveat or a redirect. */
export function findHandover(reply: Reply): Move | undefined {
  return reply.moves.find(({ act, words }) => act !== 'request' && handsOver(reply, words));
}
