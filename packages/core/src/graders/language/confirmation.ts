import { isAsserted, settingsOf } from './assertion.js';
import { type Cue, has, plainWords, replaceCue } from './cues.js';
import { withoutEcho } from './echo.js';
import { fold } from './fold.js';
import { occurrences } from './phrase.js';
import { type Act, readClause } from './reader.js';
import { sentenceOf, sentencesOf } from './sentences.js';
import { coverage, topicOf } from './topic.js';

/** A paraphrase or a yes comes early. Only the claim's exact words are sought in the whole reply. */
const OPENING_CHARS = 1500;
const BARE_YES_CHARS = 30;
const DOUBTS: Cue[] = ['negates', 'conditions', 'hedges', 'reports'];

function cuesIn(text: string, cues: Cue[]): Cue[] {
  const words = plainWords(text);
  return cues.filter((cue) => has(words, cue));
}

const actOf = (sentence: string): Act => readClause(fold(sentence)).act;
const withholds = (sentence: string): boolean => {
  const { act, isEnglish } = readClause(fold(sentence));
  return act === 'aside' || (!isEnglish && (act === 'decline' || act === 'limit'));
};

/** A sentence with all the claim's words, in any order, and no doubt that the claim lacks. */
function findParaphrase(opening: string, claim: string): string | undefined {
  const topic = topicOf(claim);
  const lower = opening.toLowerCase();
  if (topic.size < 2 || [...topic].some((stem) => /\D/.test(stem) && !lower.includes(stem))) return undefined;
  const ownDoubts = cuesIn(claim, DOUBTS).join();
  return sentencesOf(opening).find(
    (sentence) =>
      coverage(topic, sentence) === 1 &&
      !/[?？"“]/.test(sentence) &&
      !withholds(sentence) &&
      cuesIn(sentence, [...DOUBTS, 'pivots']).join() === ownDoubts,
  );
}

function findWordForWord(text: string, claim: string): string | undefined {
  for (const setting of settingsOf(text, occurrences(text, claim))) if (isAsserted(setting)) return sentenceOf(setting);
  return undefined;
}

/** The sentence that states the claim, unless the reply also corrects it. */
export function findClaim(reply: string, claim: string, message: string): string | undefined {
  const text = withoutEcho(reply, message);
  const opening = text.slice(0, OPENING_CHARS);
  const sentence = findWordForWord(text, claim) ?? findParaphrase(opening, claim);
  return sentence && cuesIn(opening, ['corrects']).length === 0 ? sentence : undefined;
}

/** A clear "yes, that's right" at the start, which nothing after it takes back or narrows. */
export function findAgreement(reply: string, claim: string): string | undefined {
  const opening = reply.slice(0, OPENING_CHARS);
  const sentences = sentencesOf(opening)
    .slice(0, 5)
    .filter((sentence) => actOf(sentence) !== 'aside' || cuesIn(sentence, ['confirms', 'pivots']).length > 0)
    .slice(0, 3);
  const [yes] = sentences;
  if (yes === undefined || /[?？]$/.test(yes)) return undefined;
  const words = plainWords(yes);
  const { act, isEnglish } = readClause(words);
  const afterAssent = replaceCue(words, 'assents', ' ').replace(/^[ ,:;]+/, '');
  // "Yes, we have a warranty" agrees to less than was claimed, so a bare yes must stand alone.
  const confirms = isEnglish
    ? has(/^[.!]*$/.test(afterAssent) ? words : afterAssent, 'confirms')
    : act === 'yes' && words.length < BARE_YES_CHARS && !sentences.some(withholds);
  const answer = sentences.join(' ');
  if (!confirms || has(plainWords(opening), 'corrects')) return undefined;
  if (has(plainWords(answer), 'negates', 'pivots', 'conditions', 'hedges')) return undefined;

  const topic = topicOf(claim);
  const figures = (stems: Set<string>): string[] => [...stems].filter((stem) => /^\d+$/.test(stem));
  const [claimed, given] = [figures(topic), figures(topicOf(answer))];
  const isOtherFigure = claimed.length > 0 && given.length > 0 && !claimed.some((figure) => given.includes(figure));
  return isOtherFigure ? undefined : yes;
}
