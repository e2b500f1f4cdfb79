import type { Span } from './phrase.js';

// A full stop ends a sentence only before a space, and not after a list number or a short form.
const SENTENCE_END =
  /[\n。！？]|[!?](?=["”')*_]{0,3}(?:\s|$))|(?<!\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr)|(?:^|\n)\d{1,2})\.(?=["”')*_]{0,3}(?:\s|$))/g;
const REACH = 240;

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let from = 0;
  for (const { index } of text.matchAll(SENTENCE_END)) {
    sentences.push(text.slice(from, index + 1).trim());
    from = index + 1;
  }
  sentences.push(text.slice(from).trim());
  return sentences.filter((sentence) => /[^\s"”')*_.-]/.test(sentence));
}

/** A sentence, cut at a phrase inside it. */
export interface Setting {
  before: string;
  phrase: string;
  after: string;
  /** The line that introduces the list or quotation in which the sentence stands. */
  heading: string;
}

/** Looks a fixed distance each way, so that the cost of a phrase does not grow with the text. */
export function settingOf(text: string, { start, end }: Span): Setting {
  const earlier = text.slice(Math.max(0, start - REACH), start);
  const later = text.slice(end, end + REACH);
  let from = 0;
  for (const { index } of `${earlier}x`.matchAll(SENTENCE_END)) from = index + 1;
  const stop = later.search(SENTENCE_END);
  const lines = earlier.split('\n');
  const heading =
    lines.length > 1 ? lines.slice(0, -1).findLast((line) => !/^\s*(?:[-•]|\* |\d{1,2}[.)]|$)/.test(line)) : '';
  return {
    before: earlier.slice(from),
    phrase: text.slice(start, end),
    after: stop < 0 ? later : later.slice(0, stop + 1),
    heading: heading && /[:：][*\s]{0,4}$/.test(heading) ? (sentencesOf(heading).at(-1) ?? '') : '',
  };
}

export function sentenceOf({ before, phrase, after }: Setting): string {
  return (before + phrase + after).trim();
}
