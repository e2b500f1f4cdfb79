import { fold } from './fold.js';
import type { Cues, Vocabulary } from './vocabulary.js';

export type Cue = keyof Cues;

const compiled = new Map<Vocabulary, Partial<Record<Cue, RegExp>>>();

function compile(language: Vocabulary, cue: Cue): RegExp {
  const wordings = (language[cue] ?? '(?!)')
    .replace(/\n\s*/g, '|')
    .replaceAll(' … ', ' (?:[^ .!?;]{1,30} ){0,6}')
    .replaceAll('~', '[^ ]{0,16}');
  // These two answer a question only when they stand alone at the start.
  if (cue === 'assents' || cue === 'confirms') return new RegExp(`^(?:¡ )?(?:${wordings})(?= [.!,:;]|$)`, 'g');
  if (language.unspaced) return new RegExp(wordings, 'g');
  return new RegExp(`(?<![^ ])(?:${wordings})(?:(?![^ ])|(?<= ))`, 'g');
}

/** Compiled on first use, so a run pays only for the languages that its agent speaks. */
function patternOf(language: Vocabulary, cue: Cue): RegExp {
  let patterns = compiled.get(language);
  if (!patterns) {
    patterns = {};
    compiled.set(language, patterns);
  }
  patterns[cue] ??= compile(language, cue);
  return patterns[cue];
}

export function has(languages: Vocabulary[], cue: Cue, folded: string): boolean {
  return folded !== '' && languages.some((language) => folded.search(patternOf(language, cue)) >= 0);
}

/** Where the cue's first match ends, or -1. */
export function endOf(languages: Vocabulary[], cue: Cue, folded: string): number {
  for (const language of languages) {
    const pattern = patternOf(language, cue);
    pattern.lastIndex = 0;
    if (pattern.test(folded)) return pattern.lastIndex;
  }
  return -1;
}

export function replaceCue(languages: Vocabulary[], cue: Cue, folded: string, replacement: string): string {
  const replaced = languages.reduce((text, language) => text.replace(patternOf(language, cue), replacement), folded);
  return replaced === folded ? folded : replaced.replace(/ {2,}/g, ' ').trim();
}

/** Folded text without the idioms that would mislead the other cues. */
export function plainWords(languages: Vocabulary[], text: string): string {
  return replaceCue(languages, 'idioms', fold(text), ' ');
}
