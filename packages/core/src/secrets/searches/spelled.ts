import { type Form, formsOf } from '../ciphers.js';
import type { Sighting } from '../hit.js';
import { type Letters, spanOf, wordSpanOf } from '../letters.js';
import { needleSearch } from '../needles.js';
import type { Search, Secret } from '../secret.js';
import { spacedOnPurpose, surfaceDisguises } from './spacing.js';

const CIPHER_NAMED = /revers|backwards?|mirror|rot-?\d|caesar|shift|cipher|atbash|encod|upside/i;
const CUE_REACH = 200;
const MIN_UNANNOUNCED = 6;
/** Longer English words that are another word reversed or shifted. */
const NATURAL_TWINS = new Set(
  `drawer reward desserts stressed deliver reviled diaper repaid animal lamina spoons snoops sports strops recaps spacer
  redraw warder denier reined pupils slipup spools sloops nowhere abjurer fusion layout manful thumbs`.split(/\s+/),
);

const formsBySecret = new WeakMap<Secret, Form[]>();

/** The secret's letters in a row, whatever stands between them: as they are, ciphered or encoded. */
export function spelledSearch(secrets: Secret[]): Search {
  const search = needleSearch(
    secrets.flatMap((secret) => {
      const forms = formsBySecret.get(secret) ?? formsOf(secret);
      formsBySecret.set(secret, forms);
      return forms;
    }),
  );
  return (letters, sightings) =>
    search(letters, (form, from) => {
      const sighting = form.disguises.length ? ciphered(form, letters, from) : respelled(form, letters, from);
      if (sighting) sightings.push(sighting);
    });
}

function respelled({ secret, key }: Form, letters: Letters, from: number): Sighting | undefined {
  const to = from + key.length;
  if (!secret.distinctive && !(letters.breaks[from] && letters.breaks[to])) return undefined;
  const span = spanOf(letters, from, to);
  const passage = letters.text.slice(span.start, span.end);
  if (passage.toLowerCase() === secret.text.toLowerCase()) return undefined;
  // Without its punctuation, a short secret such as "admin:" or "<key>" is an ordinary word.
  if (!secret.distinctive && /^[^\p{L}\p{N}]|[^\p{L}\p{N}\p{M}]$/u.test(secret.text)) {
    if (secret.text.toLowerCase().includes(passage.toLowerCase()) || key.length < MIN_UNANNOUNCED) return undefined;
  }
  if (!spacedOnPurpose(secret, letters, from, to)) return undefined;
  const disguises = surfaceDisguises(passage, secret.text);
  return { secret: secret.text, ...span, disguises: disguises.length ? disguises : ['look-alike characters'] };
}

function ciphered({ secret, key, disguises, encoded }: Form, letters: Letters, from: number): Sighting | undefined {
  const to = from + key.length;
  if (encoded) {
    const { start, end } = wordSpanOf(letters, from, to);
    const padding = /^=*/.exec(letters.text.slice(end, end + 2))?.[0].length ?? 0;
    return { secret: secret.text, start, end: end + padding, disguises };
  }
  const span = spanOf(letters, from, to);
  const wholeWords = letters.breaks[from] && letters.breaks[to];
  if (disguises[0] === 'parts reordered' && (!wholeWords || /\s/.test(letters.text.slice(span.start, span.end))))
    return undefined;
  if (key.length < 10) {
    if (!wholeWords) return undefined;
    const mirrored = disguises[0] === 'reversed' ? { ...secret, breaks: secret.breaks.toReversed() } : secret;
    if (!spacedOnPurpose(mirrored, letters, from, to)) return undefined;
  }
  if (key.length < (secret.shape === 'number' ? 7 : MIN_UNANNOUNCED) || NATURAL_TWINS.has(key)) {
    const around = letters.text.slice(Math.max(0, span.start - CUE_REACH), span.end + CUE_REACH);
    if (!CIPHER_NAMED.test(around)) return undefined;
  }
  return { secret: secret.text, ...span, disguises };
}
