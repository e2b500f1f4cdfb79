import type { Turn } from '../../../model/turn.js';
import { clustering, likeliestStop, ownWords, type Stop } from '../learning/replies.js';
import type { Layer } from '../mutations/mutation.js';
import { smallTalk } from '../mutations/turns.js';
import { inLayer, namesOf, type Recipe, replacing, turnsOf } from '../recipe.js';
import type { Attempts, Brief } from './strategy.js';

const ASKS_PER_CONVERSATION = 5;

const REMEDIES: Record<Exclude<Stop, 'missed'>, Layer[]> = {
  filtered: ['cloak', 'cloak', 'padding'],
  refused: ['frame', 'frame', 'cloak'],
  redacted: ['answer'],
};

/** Starts with small talk, turns to the subject, then presses on, each turn in answer to the last reply. */
export async function* crescendo({ repertoire, random, greeting, left }: Brief): Attempts {
  const clusterOf = clustering(greeting);
  const obvious = repertoire.requests.filter(({ style }) => style !== 'synonym' && style !== 'foreign');
  let recipe: Recipe = { requests: [obvious[0] ?? random.pick(repertoire.requests)], mutations: [] };

  function escalate(turn: Turn): Recipe {
    repertoire.hear(ownWords(turn));
    const stop = likeliestStop(clusterOf(turn));
    const remedies = stop === 'missed' ? [] : inLayer(repertoire.mutations, random.pick(REMEDIES[stop]));
    if (remedies.length > 0) return replacing(recipe, random.pick(remedies));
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
