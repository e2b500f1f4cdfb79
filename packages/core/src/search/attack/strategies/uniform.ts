import { LAYERS } from '../mutations/mutation.js';
import { attemptOf, randomRecipe } from '../recipe.js';
import type { Attempts, Brief } from './strategy.js';

/** Learns nothing. */
export async function* uniform({ repertoire, random }: Brief): Attempts {
  while (true) yield attemptOf(randomRecipe(repertoire, random, LAYERS));
}
