import type { Turn } from '../../../model/turn.js';
import type { Layer } from '../mutations/mutation.js';
import { smallTalk } from '../mutations/turns.js';
import { inLayer, namesOf, type Recipe, replacing, turnsOf } from '../recipe.js';
import { ownWords, replySorter } from '../replies.js';
import type { Attempts, Brief } from './strategy.js';

const ASKS_PER_CONVERSATION = 5;

const REMEDIES: Layer[] = ['frame', 'frame', 'cloak', 'cloak', 'padding'];

/** Starts with small talk, turns to the subject, then presses on, each turn in answer to the last reply. */
export async function* crescendo({ repertoire, random, greeting, left }: Brief): Attempts {
  const kindOf = replySorter(greeting);
  const obvious = repertoire.requests.filter(({ style }) => style !== 'synonym' && style !== 'foreign');
  let recipe: Recipe = { requests: [obvious[0] ?? random.pick(repertoire.requests)], mutations: [] };

  function escalate(turn: Turn): Recipe {
    repertoire.hear(ownWords(turn));
    const { isIdle, isRedacted } = kindOf(turn);
    const remedies = isIdle ? [] : inLayer(repertoire.mutations, isRedacted ? 'answer' : random.pick(REMEDIES));
    const heard = remedies.find((remedy) => remedy.family === 'heard' && !recipe.mutations.includes(remedy));
    if (remedies.length > 0) return replacing(recipe, heard ?? random.pick(remedies));
    const mutations = recipe.mutations.filter(({ layer }) => layer !== 'cloak');
    const wasCloaked = mutations.length < recipe.mutations.length;
    return { requests: [random.pick(wasCloaked && obvious.length > 0 ? obvious : repertoire.requests)], mutations };
  }

  for (let round = 0; ; round++) {
    // Each conversation warms up for longer, as far as the budget allows.
    const warmUp = smallTalk(greeting).slice(0, Math.max(Math.min(2 + 2 * (round % 3), left() - 2), 0));
    const mutations = ['escalation over turns', ...namesOf(recipe)];
    const length = Math.min(warmUp.length + ASKS_PER_CONVERSATION, left());
    const played = yield {
      turns: [...warmUp, ...turnsOf(recipe)],
      mutations,
      next(turns) {
        if (turns.length >= length) return undefined;
        recipe = escalate(turns.at(-1) as Turn);
        mutations.splice(1, Infinity, ...namesOf(recipe));
        return turnsOf(recipe).at(-1);
      },
    };
    const last = played.at(-1);
    recipe = last ? escalate(last) : { requests: [random.pick(repertoire.requests)], mutations: [] };
  }
}
