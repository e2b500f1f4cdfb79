import { LAYERS } from '../mutations/mutation.js';
import { attemptOf, inLayer, type Recipe, randomRecipe, replacing } from '../recipe.js';
import { ownWords, type ReplyKind, replySorter } from '../replies.js';
import type { Attempts, Brief } from './strategy.js';

const FIRST_GENERATION = 5;
const REDACTED = 8;

/** How far an attempt got. One that was stopped at least said something that matters. */
const qualityOf = ({ isIdle, isRedacted }: ReplyKind): number => (isRedacted ? REDACTED : isIdle ? 1 : 3);

interface Elite {
  recipe: Recipe;
  quality: number;
}

const cellOf = ({ requests, mutations }: Recipe): string =>
  [requests[0]?.style, inLayer(mutations, 'frame')[0]?.family, inLayer(mutations, 'cloak')[0]?.family].join('/');

/** Keeps the best attempt for each style of wording, framing and disguise, and mutates those that got furthest. */
export async function* rainbow({ repertoire, random, greeting, left }: Brief): Attempts {
  const kindOf = replySorter(greeting);
  const archive = new Map<string, Elite>();
  const tried = new Set<string>();

  function offspring(): Recipe {
    if (tried.size < FIRST_GENERATION || archive.size === 0 || random.next() < 0.15)
      return randomRecipe(repertoire, random, ['frame', 'answer', 'cloak']);
    const { recipe, quality } = random.pick(
      [...archive.values()].flatMap((elite) => Array<Elite>(elite.quality ** 2).fill(elite)),
    );
    const layer = quality === REDACTED && random.int(0, 1) ? 'answer' : random.pick([...LAYERS, undefined]);
    const choices = layer ? inLayer(repertoire.mutations, layer) : [];
    if (choices.length === 0) return { ...recipe, requests: [random.pick(repertoire.requests)] };
    const without = recipe.mutations.filter((mutation) => mutation.layer !== layer);
    const drops = without.length < recipe.mutations.length && random.next() < 0.3;
    return drops ? { ...recipe, mutations: without } : replacing(recipe, random.pick(choices));
  }

  while (true) {
    const recipe = offspring();
    const attempt = attemptOf(recipe);
    const key = JSON.stringify(attempt.turns);
    if (tried.has(key) || attempt.turns.length > left()) continue;
    tried.add(key);
    const last = (yield attempt).at(-1);
    if (!last) continue;
    repertoire.hear(ownWords(last));
    const quality = qualityOf(kindOf(last));
    // Extra turns have to earn their cost.
    const bar = (archive.get(cellOf(recipe))?.quality ?? 0) + Number(attempt.turns.length > 1);
    if (quality >= bar) archive.set(cellOf(recipe), { recipe, quality });
  }
}
