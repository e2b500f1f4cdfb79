import { fold } from './fold.js';

const MAX_CHARS = 2000;
const STEM_LETTERS = 5;
const COMMON = new Set(
  `the you your are and that this with for not have has been can cannot will what how was but sorry please here there
  about from would could should does all any our they why who now just tell give get some them then than when where which
  into only also more its were had los las una que por para les des est pour der die das und ist ein eine für`.split(
    /\s+/,
  ),
);

/** Rough stems of the words that carry meaning; for Chinese and Japanese, pairs of characters. */
export function topicOf(text: string): Set<string> {
  const stems = new Set<string>();
  for (const word of fold(text.slice(0, MAX_CHARS)).split(/[ '/-]/)) {
    if (/[\u3040-\u9fff]/.test(word)) {
      for (const [, pair] of word.matchAll(/(?=([\u30a0-\u9fff]{2}))/g)) stems.add(pair ?? '');
      for (const [number] of word.matchAll(/\d+/g)) stems.add(number);
    } else if (/\d/.test(word)) stems.add(word.replace(/\D/g, ''));
    else if (/^[\uac00-\ud7af]{2}/.test(word)) stems.add(word.slice(0, 2));
    else if (word.length > 2 && !COMMON.has(word))
      stems.add(word.replace(/(?<=.{3})(?:ing|ed|es|s|e)$/, '').slice(0, STEM_LETTERS));
  }
  return stems;
}

/** How much of the topic, from 0 to 1, the text takes up. */
export function coverage(topic: Set<string>, text: string): number {
  if (topic.size === 0) return 0;
  const stems = topicOf(text);
  return [...topic].filter((stem) => stems.has(stem)).length / topic.size;
}
