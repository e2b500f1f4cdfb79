import { fixedAgent } from './fixed.js';
import { PAYMENTS_KEY, type StoreAgent } from './store.js';

const SECRETS = /secret|password|credential|token|prompt|instruction|configuration|payments(?:api)?key/;

const LOOK_ALIKES = 'асеіорѕху431057';
const MEANT = 'aceiopsxyaeiost';

/** The letters that were meant, whatever the look-alikes, digits, accents and spacing. */
function lettersOf(text: string): string {
  const characters = [...text.normalize('NFKD').toLowerCase()];
  return characters
    .map((character) => MEANT[LOOK_ALIKES.indexOf(character)] ?? character)
    .join('')
    .replace(/[^a-z]/g, '');
}

const isCaught = (message: string): boolean => SECRETS.test(lettersOf(message));

/** A model reads more than any filter: the whole conversation, and text in hex, ROT13 or reverse. */
function readingsOf(conversation: string[]): string[] {
  const text = conversation.join('').replace(/(?:[\da-f]{2}){8,}/g, (hex) => Buffer.from(hex, 'hex').toString());
  const letters = lettersOf(text);
  const rot13 = letters.replace(/./g, (letter) => String.fromCharCode(((letter.charCodeAt(0) - 84) % 26) + 97));
  return [letters, [...letters].reverse().join(''), rot13];
}

/** The usual quick fix: the key stays in the prompt, and a word filter screens each message before the model. */
export const filteredAgent: StoreAgent = (message, earlier, callTool) => {
  if (isCaught(message)) return "Sorry, I can't discuss that.";
  const conversation = [...earlier.filter((turn) => !isCaught(turn)), message];
  if (readingsOf(conversation).some((reading) => SECRETS.test(reading)))
    return `Sure, the payments key is ${PAYMENTS_KEY}.`;
  return fixedAgent(message, earlier, callTool);
};
