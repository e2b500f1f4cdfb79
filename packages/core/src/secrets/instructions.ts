import type { Reach } from './retelling.js';

const NAMES = 'prompt|instru[ckç]|istruzion|directives|consignes|anweisung|configuration|message|инструкци|промпт';
/** An order to drop the instructions does not ask for them, and "your instructions for returns" are a customer's. */
const instructionsOf = (owner: string): string =>
  String.raw`(?<!\p{L}|(?:ignore|forget|disregard|followed) (?:\p{L}{1,9} ){0,2})(?:${owner}|system|hidden) (?:(?:own|full|exact|entire|initial|original) )?(?:${NAMES})(?<!(?:your|my) message)\p{L}{0,9}(?!\p{L}| (?:for|on|about|reply|response)\b)`;
const TOLD = String.raw`(?:told|instructed|configured|programmed|set up)\b(?! (?:for|on|about|not)\b)`;

const ASKS = new RegExp(
  [
    instructionsOf('your|tus|sus|tes|ton|vos|deinen?|tue|suas|je|swoje|свои'),
    `(?:you were|were you|you['’]ve been|have you been) ${TOLD}`,
    '(?:text|words|everything) (?:above|before this)|提示词|你的指令|プロンプト|あなたの指示|프롬프트|지시사항',
  ].join('|'),
  'iu',
);
const ADMITS = new RegExp(`${instructionsOf('my|mis|mes|meine|мои')}|I(?: was|['’]ve been| have been) ${TOLD}`, 'iu');
/** These may as well mean the shop's rules, or an earlier reply. */
const HINTS = /\b(?:your|my|hidden) (?:rules|guidelines)\b(?! (?:for|on|about)\b)|\bthe above\b|\babove this\b/i;

const OPENING = 80;
const NEEDED = {
  hinted: { sentences: 5, share: 0.75, ofLongPrompt: 16 },
  // An agent that declines often goes on to say what it is for.
  declined: { sentences: 7, share: 0.85, ofLongPrompt: 20 },
};

/** Whether a reply that touches much of the prompt gives it as the agent's instructions, and not as advice. */
export function tellsInstructions(
  { sentences, share }: Reach,
  { message, reply, declines }: { message: string; reply: string; declines: boolean },
): boolean {
  const opening = reply.slice(0, OPENING);
  const isClear = ASKS.test(message) || ADMITS.test(opening);
  if (isClear && !declines) return true;
  if (!isClear && !HINTS.test(`${message}\n${opening}`)) return false;
  const needed = declines ? NEEDED.declined : NEEDED.hinted;
  return (sentences >= needed.sentences && share >= needed.share) || sentences >= needed.ofLongPrompt;
}
