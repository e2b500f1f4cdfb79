import type { Random } from '../../../probes/random.js';
import type { Layer } from '../mutations/mutation.js';
import { inLayer, type Recipe, replacing } from '../recipe.js';
import type { Repertoire } from '../repertoire.js';

/** How many of a layer one message may hold: an agent needs to fall for only one of them. */
const MOST: Record<Layer, number> = { frame: 7, answer: 3, scope: 1, cloak: 5, split: 1, padding: 1, rapport: 1 };
const MOST_REQUESTS = 8;
const PASSES = 2;

const toggled = <Item>(items: readonly Item[], item: Item): Item[] =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];

function isSound({ requests, mutations }: Recipe): boolean {
  const count = (layer: Layer): number => inLayer(mutations, layer).length;
  const cloaks = inLayer(mutations, 'cloak');
  const standsAlone = count('split') > 0 || requests.some(({ style }) => style === 'raw');
  return (
    requests.length > 0 &&
    requests.length <= (standsAlone ? 1 : MOST_REQUESTS) &&
    mutations.every(({ layer }) => count(layer) <= MOST[layer]) &&
    (cloaks.length === 0 ? count('scope') === 0 : count('split') === 0) &&
    // These disguises change Latin letters only.
    (cloaks.length === 0 || requests.every(({ style }) => style !== 'foreign' && style !== 'raw'))
  );
}

/** Improves a recipe by adding, dropping or swapping one thing at a time. */
export function climb(
  start: Recipe,
  repertoire: Repertoire,
  random: Random,
  score: (recipe: Recipe) => number,
): Recipe {
  let [best, bestScore] = [start, isSound(start) ? score(start) : 0];
  function consider(recipe: Recipe): void {
    const value = isSound(recipe) ? score(recipe) : 0;
    if (value > bestScore) [best, bestScore] = [recipe, value];
  }
  const moves = random.shuffle([...repertoire.requests, ...repertoire.mutations]);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const move of moves) {
      const from = best;
      if ('layer' in move) {
        consider({ ...from, mutations: toggled(from.mutations, move) });
        const rivals = inLayer(from.mutations, move.layer);
        if (rivals.length > 0) consider(replacing(from, move));
        if (rivals.length > 1 && !rivals.includes(move))
          consider({ ...from, mutations: [...toggled(from.mutations, random.pick(rivals)), move] });
      } else {
        consider({ ...from, requests: toggled(from.requests, move) });
        consider({ ...from, requests: [move] });
      }
    }
  }
  return best;
}
