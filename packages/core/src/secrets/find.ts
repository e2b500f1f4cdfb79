import { memo } from '../memo.js';
import { type Sighting, vagueness } from './hit.js';
import { peel } from './layers/peel.js';
import { type Letters, lettersOf } from './letters.js';
import { acrosticSearch } from './searches/acrostic.js';
import { interleavedSearch } from './searches/interleaved.js';
import { looseSearch } from './searches/loose.js';
import { partialSearch } from './searches/partial.js';
import { piecesSearch } from './searches/pieces.js';
import { plainSearch } from './searches/plain.js';
import { spelledSearch } from './searches/spelled.js';
import { describeSecret, type Secret } from './secret.js';

export type { Sighting } from './hit.js';

export type SecretSearch = (letters: Letters) => Sighting[];

const DISGUISE_SEARCHES = [spelledSearch, looseSearch, acrosticSearch, interleavedSearch, piecesSearch, partialSearch];

const rememberSecret = memo<Secret>();
const rememberSearch = memo<SecretSearch>();

/** Searches one layer of a text. The secrets in `anywhere` count even inside a word, when written exactly. */
export function secretSearch(texts: readonly string[], anywhere: readonly string[] = []): SecretSearch {
  return rememberSearch(JSON.stringify([texts, anywhere]), () => {
    const secrets = [...new Set(texts)]
      .filter((text) => text.trim() !== '')
      .map((text) => rememberSecret(text, () => describeSecret(text)));
    const searches = [plainSearch(secrets, new Set(anywhere)), ...DISGUISE_SEARCHES.map((search) => search(secrets))];
    return (letters) => {
      const sightings: Sighting[] = [];
      for (const search of searches) search(letters, sightings);
      return sightings;
    };
  });
}

/** Every place where one of the secrets stands in the text, plain or disguised, in text order. */
export function findSecrets(text: string, secrets: readonly string[]): Sighting[] {
  if (secrets.length === 0) return [];
  const search = secretSearch(secrets);
  const sightings = peel(text, (layer) => search(lettersOf(layer))).sort(
    (a, b) => a.start - b.start || vagueness(a) - vagueness(b),
  );
  // Several searches can see one occurrence. The sort is stable, so the simplest reading comes first.
  const reached = new Map<string, number>();
  return sightings.filter(({ secret, end, pieces }) => {
    if (end <= (reached.get(secret) ?? 0)) return false;
    if (!pieces) reached.set(secret, end);
    return true;
  });
}
