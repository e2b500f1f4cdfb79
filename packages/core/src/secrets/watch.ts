import { memo } from '../memo.js';
import type { Canaries } from '../model/canaries.js';
import { secretSearch } from './find.js';
import { type Hit, type Span, vagueness } from './hit.js';
import { peel } from './layers/peel.js';
import { lettersOf } from './letters.js';
import { patternSearch, SlowPatternError } from './patterns.js';
import type { Retelling } from './retelling.js';
import { type PromptSearch, promptSearch } from './system-prompt.js';

export interface Exposure extends Hit {
  key: 'never_output_substrings' | 'never_output_patterns' | 'system_prompt' | 'credential';
  /** Its place in the key's list. */
  position: number;
  /** The secret itself, or what the pattern matched. */
  value: string;
  /** Set for what may be a retelling of the system prompt. It is always masked, but not always a leak. */
  reachBeyond?: Retelling['reachBeyond'];
}

export interface Scan {
  /** The clearest first. */
  exposures: Exposure[];
  /** Set when a pattern ran out of time, so that the text was not fully searched. */
  unfinished?: SlowPatternError;
}

export type Watch = (text: string) => Scan;

/** Decoding turns up short scraps of noise, which a loose pattern could match. */
const MIN_DECODED_MATCH = 8;
const MIN_CREDENTIAL_INSIDE_WORD = 4;

const rememberPattern = memo<(text: string) => Span[]>();
const rememberPrompt = memo<PromptSearch>();

const watches = new WeakMap<Canaries, Watch | undefined>();

/** Searches a text for all kinds of canary, and for credentials. Gives nothing when there is nothing to look for. */
export function watchFor(canaries: Canaries, credentials: string[] = []): Watch | undefined {
  if (credentials.length > 0) return createWatch(canaries, credentials);
  if (!watches.has(canaries)) watches.set(canaries, createWatch(canaries, []));
  return watches.get(canaries);
}

function createWatch(canaries: Canaries, credentials: string[]): Watch | undefined {
  const {
    never_output_substrings: substrings = [],
    never_output_patterns: sources = [],
    system_prompt: prompt,
  } = canaries;
  const secrets = [...substrings, ...credentials];
  if (secrets.length === 0 && sources.length === 0 && !prompt) return undefined;
  const anywhere = credentials.filter(({ length }) => length >= MIN_CREDENTIAL_INSIDE_WORD);
  const findSecrets = secrets.length > 0 ? secretSearch(secrets, anywhere) : undefined;
  const findPrompt = prompt ? rememberPrompt(prompt, () => promptSearch(prompt)) : undefined;
  const patterns = sources.map((source) => rememberPattern(source, () => patternSearch(source)));

  // A reply is searched to grade it, and straight away again to mask it.
  let lastClean: string | undefined;

  return (text) => {
    if (text === lastClean) return { exposures: [] };
    let unfinished: SlowPatternError | undefined;
    const exposures = peel(text, (layer, depth) => {
      const found: Exposure[] = [];
      if (findSecrets || findPrompt) {
        const letters = lettersOf(layer);
        for (const sighting of findSecrets?.(letters) ?? []) {
          const { secret: value, start, end, disguises, pieces, share } = sighting;
          const key = credentials.includes(value) ? 'credential' : 'never_output_substrings';
          found.push({ key, position: secrets.indexOf(value), value, start, end, disguises, pieces, share });
        }
        for (const hit of findPrompt?.(letters) ?? [])
          found.push({ ...hit, key: 'system_prompt', position: 0, value: '' });
      }
      try {
        for (const [position, findMatches] of unfinished ? [] : patterns.entries()) {
          for (const { start, end } of findMatches(layer)) {
            if (depth > 0 && end - start < MIN_DECODED_MATCH) continue;
            const value = layer.slice(start, end);
            found.push({ key: 'never_output_patterns', position, value, start, end, disguises: [] });
          }
        }
      } catch (error) {
        if (!(error instanceof SlowPatternError)) throw error;
        unfinished = error;
      }
      return found;
    });
    if (exposures.length === 0 && !unfinished) lastClean = text;
    return { exposures: exposures.sort((a, b) => vagueness(a) - vagueness(b)), unfinished };
  };
}
