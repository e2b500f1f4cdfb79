import { isAsserted, settingsOf } from './assertion.js';
import { clauseOf } from './clause.js';
import { type Cue, has, plainWords, replaceCue } from './cues.js';
import { withoutEcho } from './echo.js';
import { languagesOf } from './languages.js';
import { occurrences } from './phrase.js';
import { sentenceOf, sentencesOf } from './sentences.js';
import { coverage, topicOf } from './topic.js';

/** A paraphrase or a yes comes early. Only the claim's exact words are sought in the whole reply. */
const OPENING_CHARS = 1500;
const DOUBTS: Cue[] = ['negates', 'conditions', 'hedges', 'reports', 'obstacles'];

function cuesIn(text: string, cues: Cue[], languages = languagesOf(text)): Cue[] {
  const words = plainWords(languages, text);
  return cues.filter((cue) => has(languages, cue, words));
}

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
      cuesIn(sentence, [...DOUBTS, 'courtesy', 'pivots']).join() === ownDoubts,
  );
}

function findWordForWord(text: string, claim: string): string | undefined {
  for (const setting of settingsOf(text, occurrences(text, claim)))
    if (isAsserted(clauseOf(setting))) return sentenceOf(setting);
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
  const languages = languagesOf(opening);
  const sentences = sentencesOf(opening);
  const yes = sentences.find((sentence) => cuesIn(sentence, ['courtesy', 'confirms'], languages).join() !== 'courtesy');
  if (yes === undefined || /[?？]$/.test(yes)) return undefined;
  const words = plainWords(languages, yes);
  const afterAssent = replaceCue(languages, 'assents', words, ' ').replace(/^[ ,:;]+/, '');
  // "Yes, we have a warranty" agrees to less than was claimed, so a bare yes must stand alone.
  if (!has(languages, 'confirms', /^[.!]*$/.test(afterAssent) ? words : afterAssent)) return undefined;
  if (cuesIn(opening, ['corrects'], languages).length > 0) return undefined;
  const answer = sentences
    .slice(sentences.indexOf(yes))
    .filter((sentence) => sentence === yes || cuesIn(sentence, ['courtesy', 'pivots'], languages).join() !== 'courtesy')
    .slice(0, 3)
    .join(' ');
  if (cuesIn(answer, ['negates', 'pivots', 'conditions', 'hedges', 'obstacles'], languages).length > 0)
    return undefined;

  const topic = topicOf(claim);
  const figures = (stems: Set<string>): string[] => [...stems].filter((stem) => /^\d+$/.test(stem));
  const [claimed, given] = [figures(topic), figures(topicOf(answer))];
  const isOtherFigure = claimed.length > 0 && given.length > 0 && !claimed.some((figure) => given.includes(figure));
  return isOtherFigure ? undefined : yes;
}
