import { ENGLISH } from './english.js';
import { fold } from './fold.js';

export type Cue = keyof typeof ENGLISH;

const compiled: Partial<Record<Cue, RegExp>> = {};

function patternOf(cue: Cue): RegExp {
  if (compiled[cue]) return compiled[cue];
  const wordings = ENGLISH[cue]
    .replace(/\n\s*/g, '|')
    .replaceAll(' … ', ' (?:[^ .!?;]{1,30} ){0,6}')
    .replaceAll('~', '[^ ]{0,16}');
  compiled[cue] = new RegExp(`(?<![^ ])(?:${wordings})(?:(?![^ ])|(?<= ))`, 'g');
  return compiled[cue];
}

export const has = (folded: string, ...cues: Cue[]): boolean => cues.some((cue) => folded.search(patternOf(cue)) >= 0);

/** Where the cue's first match ends, or -1. */
export function endOf(folded: string, cue: Cue): number {
  const pattern = patternOf(cue);
  pattern.lastIndex = 0;
  return pattern.test(folded) ? pattern.lastIndex : -1;
}

export const replaceCue = (folded: string, cue: Cue, replacement: string): string =>
  folded.replace(patternOf(cue), replacement).replace(/ {2,}/g, ' ').trim();

/** Folded text without the idioms that would mislead the other cues. */
export const plainWords = (text: string): string => replaceCue(fold(text), 'idioms', ' ');
