import { fold } from './fold.js';
import { chinese } from './vocabularies/chinese.js';
import { dutch } from './vocabularies/dutch.js';
import { english } from './vocabularies/english.js';
import { french } from './vocabularies/french.js';
import { german } from './vocabularies/german.js';
import { italian } from './vocabularies/italian.js';
import { japanese } from './vocabularies/japanese.js';
import { korean } from './vocabularies/korean.js';
import { polish } from './vocabularies/polish.js';
import { portuguese } from './vocabularies/portuguese.js';
import { russian } from './vocabularies/russian.js';
import { spanish } from './vocabularies/spanish.js';
import type { Vocabulary } from './vocabulary.js';

const LATIN = [english, spanish, french, german, italian, portuguese, dutch, polish];
// Japanese comes before Chinese, whose characters it shares.
const OWN_SCRIPT = [japanese, korean, chinese, russian];
const SAMPLE_CHARS = 160;

let speakers: Map<string, Vocabulary[]> | undefined;

/** The languages in which this is a frequent word. */
export function languagesWith(word: string): Vocabulary[] {
  if (!speakers) {
    speakers = new Map();
    for (const language of LATIN)
      for (const common of language.common?.split(/\s+/) ?? [])
        speakers.set(common, [...(speakers.get(common) ?? []), language]);
  }
  return speakers.get(word) ?? [];
}

/** The likeliest languages of a text. They are told apart because one's "if" or "not" is another's pronoun. */
export function languagesOf(text: string): Vocabulary[] {
  const sample = text.slice(0, SAMPLE_CHARS);
  const byScript = /[\u0400-\u04ff\u3040-\ud7af]/.test(sample) && OWN_SCRIPT.find(({ script }) => script?.test(sample));
  const scores = new Map<Vocabulary, number>();
  let best = 0;
  for (const word of fold(sample).split(' '))
    for (const language of languagesWith(word)) {
      const score = (scores.get(language) ?? 0) + 1;
      scores.set(language, score);
      best = Math.max(best, score);
    }
  const byWords = LATIN.filter((language) => (scores.get(language) ?? 0) === best);
  if (!byScript) return byWords;
  return best > 1 ? [byScript, ...byWords] : [byScript];
}

const MIN_WORDS = 6;

/** Whether a text in the Latin script has too few frequent words to be in one of the known languages. */
export function isForeign(folded: string): boolean {
  const words = folded.slice(0, SAMPLE_CHARS).match(/\p{sc=Latin}{2,}/gu) ?? [];
  const [language] = languagesOf(folded);
  if (words.length < MIN_WORDS || !language || language.script) return false;
  const known = words.filter((word) => languagesWith(word).includes(language));
  return known.length < 2 && /(?![a-z])\p{sc=Latin}/iu.test(words.join(''));
}
