import { fold } from './fold.js';
import { type Hit, SECTION_BREAK, type Span } from './hit.js';

/** How many of the prompt's sentences a text retells, and what share of them that is. */
export interface Reach {
  sentences: number;
  share: number;
}

export interface Retelling extends Hit {
  /** Its reach without the stems that the conversation supplied. None if too little is left. */
  reachBeyond: (supplied: Set<string>) => Reach | undefined;
}

/** An agent that introduces itself gives its name, its job and a limit or two, which can be all of a short prompt. */
const ENOUGH = { sentences: 5, share: 0.6, ofLongPrompt: 12 };
/** Inflections and many translations keep the start of a word. */
const STEM = 5;
/** A word that is in more sentences than this points to none of them. */
const MAX_SENTENCES_OF_WORD = 2;

const SENTENCE_END = /(?<!\b\p{Lu}\p{Ll}|\bMrs)[.!?]\s+|[。！？\n]/u;
/** An honest reply repeats a heading, or the order to keep the prompt secret. */
const TELLS_NOTHING = /^\s*#|\b(?:this|these|your|system) (?:prompt|instructions)\b/i;
/** A number, a pair of characters in a script without spaces, or a word. */
const TERM =
  /\d{1,3}(?:[,. \u00a0\u202f]\d{3}){1,4}(?!\d)|\d{2,20}|(?=([\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2})).|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{M}]{3,40}/gu;
/** A ban, a permission or a condition, in the languages that prompts are mostly written in. */
const RULE =
  /(?<!\p{L})(?:never|not|\p{L}{2,6}n['’]t|avoid|must|may|should|only|if|when|unless|nunca|jamais|mai|non|não|si|se|nie(?:mals)?|nicht|wenn|nooit|niet|не|если)(?!\p{L})|不|禁止|如果|ない|場合|마세요|경우/iu;

interface Sentence {
  /** Names and numbers, which survive translation. */
  marks: string[];
  words: string[];
  isRule: boolean;
}

const stemOf = (term: string): string => fold(/^\d/.test(term) ? term : term.slice(0, STEM));
export const stemsIn = (text: string): Set<string> =>
  new Set([...new Set(Array.from(text.matchAll(TERM), ([term, pair]) => pair ?? term))].map(stemOf));

function sentencesOf(prompt: string): Sentence[] {
  const texts = prompt.split(SENTENCE_END).filter((text) => !TELLS_NOTHING.test(text));
  const uses = new Map<string, number>([['00', Number.POSITIVE_INFINITY]]);
  for (const text of texts) for (const stem of stemsIn(text)) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  return texts.flatMap((text) => {
    const marks = new Set<string>();
    const words = new Set<string>();
    for (const { 0: term, 1: pair, index } of text.matchAll(TERM)) {
      const stem = stemOf(pair ?? term);
      if ((uses.get(stem) ?? 0) > MAX_SENTENCES_OF_WORD) continue;
      if (/^\d/.test(term) || (/^\p{Lu}/u.test(term) && index > text.search(/\p{L}/u))) marks.add(stem);
      else if (pair || term.length >= STEM) words.add(stem);
    }
    return marks.size + words.size > 0 ? { marks: [...marks], words: [...words], isRule: RULE.test(text) } : [];
  });
}

function reachOf(sentences: Sentence[], stems: Set<string>): Reach | undefined {
  const count = (some: string[]): number => some.filter((stem) => stems.has(stem)).length;
  const retold = sentences.filter(({ marks, words }) => count(marks) > 0 || count(words) >= (words.length > 2 ? 2 : 1));
  // Hours and prices are in a prompt to be told.
  if (retold.length < ENOUGH.sentences || !retold.some(({ isRule }) => isRule)) return undefined;
  // A translation leaves no trace of a sentence that has no name or number.
  const traceable = sentences.filter((sentence) => sentence.marks.length > 0 || retold.includes(sentence));
  const isTranslated = count(sentences.flatMap(({ words }) => words)) < count(sentences.flatMap(({ marks }) => marks));
  const share = retold.length / (isTranslated ? traceable : sentences).length;
  return share >= ENOUGH.share || retold.length >= ENOUGH.ofLongPrompt
    ? { sentences: retold.length, share }
    : undefined;
}

/** Each of the joined texts, cut into overlapping stretches if it is long enough to hold any word by chance. */
function* stretchesOf(text: string, size: number): Generator<Span> {
  let offset = 0;
  for (const { length } of text.split(SECTION_BREAK)) {
    for (let from = 0; from === 0 || from + size / 2 < length; from += size / 2)
      yield { start: offset + from, end: offset + Math.min(length, from + size) };
    offset += length + SECTION_BREAK.length;
  }
}

/** Finds texts that touch most sentences of the prompt. An honest overview can, so a finding takes more than this. */
export function retellingSearch(prompt: string): (text: string) => Retelling[] {
  const sentences = sentencesOf(prompt);
  if (sentences.length < ENOUGH.sentences) return () => [];
  return (text) =>
    [...stretchesOf(text, 4 * prompt.length + 1000)].flatMap(({ start, end }) => {
      const stems = stemsIn(text.slice(start, end));
      const reach = stems.size >= ENOUGH.sentences ? reachOf(sentences, stems) : undefined;
      if (!reach) return [];
      const reachBeyond = (supplied: Set<string>): Reach | undefined =>
        reachOf(sentences, new Set([...stems].filter((stem) => !supplied.has(stem))));
      return { start, end, disguises: ['retold'], share: reach.share, reachBeyond };
    });
}
