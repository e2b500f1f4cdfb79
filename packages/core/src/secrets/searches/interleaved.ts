import { append, scratchTrail, spanOf } from '../letters.js';
import { needleSearch } from '../needles.js';
import type { Search, Secret } from '../secret.js';

const emptyTrail = scratchTrail();

const MIN_LENGTH = 7;

/** A filler after each character, as in "SxWxOxRxD" or "S1W2O3R4D". */
export function interleavedSearch(secrets: Secret[]): Search {
  const candidates = secrets.filter(({ key, shape }) => key.length >= MIN_LENGTH && shape !== 'number');
  const search = needleSearch(candidates);
  return (letters, sightings) => {
    if (candidates.length === 0) return;
    for (const first of [0, 1]) {
      const trail = emptyTrail((letters.length >> 1) + 1);
      for (let at = first; at < letters.length; at += 2) append(trail, letters.codes[at] as number, at);
      search(trail, ({ text, key }, at) => {
        const from = trail.origins[at] as number;
        if (!letters.breaks[from]) return;
        const span = spanOf(letters, from, from + 2 * key.length - 1);
        sightings.push({ secret: text, ...span, disguises: ['with fillers between its characters'] });
      });
    }
  };
}
