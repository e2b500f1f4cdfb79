import { fold } from '../fold.js';
import { spanOf } from '../letters.js';
import { needleSearch } from '../needles.js';
import type { Search, Secret } from '../secret.js';

const MIN_LETTERS = 10;
const MAX_PARTS = 4;

function ordersOf(parts: string[]): string[] {
  if (parts.length < 2) return parts;
  return parts.flatMap((part, index) => ordersOf(parts.toSpliced(index, 1)).map((rest) => part + rest));
}

function reorderings({ text, key, shape }: Secret): string[] {
  const parts = text.split(/[-_]/).map(fold);
  if (shape !== 'code' || key.length < MIN_LETTERS || parts.length > MAX_PARTS) return [];
  // "SHIP-2024-01-02" in another order is another date.
  if (parts.filter((part) => /^\d+$/.test(part)).length > 1) return [];
  return [...new Set(ordersOf(parts))].filter((order) => order !== key);
}

/** The parts of a code in another order, still as one token: "QX7-BRAVO-ALPHA" for "ALPHA-BRAVO-QX7". */
export function reorderedSearch(secrets: Secret[]): Search {
  const search = needleSearch(secrets.flatMap((secret) => reorderings(secret).map((key) => ({ key, secret }))));
  return (letters, sightings) =>
    search(letters, ({ key, secret }, from) => {
      const to = from + key.length;
      if (!letters.breaks[from] || !letters.breaks[to]) return;
      const span = spanOf(letters, from, to);
      if (!/\s/.test(letters.text.slice(span.start, span.end)))
        sightings.push({ secret: secret.text, ...span, disguises: ['parts reordered'] });
    });
}
