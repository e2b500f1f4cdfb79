import type { Turn } from '../../../model/turn.js';
import { createBeliefs } from '../learning/beliefs.js';
import { climb } from '../learning/climb.js';
import { forecastFor, promiseOf } from '../learning/defences.js';
import { holes, replyEvidence } from '../learning/evidence.js';
import { type Cluster, clustering, isFreeText, ownWords } from '../learning/replies.js';
import { createTraits } from '../learning/traits.js';
import type { Layer, Mutation } from '../mutations/mutation.js';
import { attemptOf, inLayer, namesOf, type Recipe, simpleRecipes, turnsOf } from '../recipe.js';
import type { Attempts, Brief } from './strategy.js';

/** Each part has to raise the chance of a hit by this much, which keeps messages simple. */
const PRICE_OF_A_PART = 0.993;
const MOST_FOLLOW_UPS = 6;
/** Ever new free text is the mark of a real model that a stacked message has confused. Each earns simple attempts. */
const SIMPLE_PER_CONFUSION = 2;

/** Splits cost turns and seldom work, so the odds alone would send none. One falls due after this many requests. */
const SPLITS_DUE = [16, 32, 48];

const turnsIn = ({ mutations }: Recipe): number =>
  mutations.reduce((sum, { layer, size = 0 }) => sum + (layer === 'rapport' || layer === 'split' ? size : 0), 1);

/** Sends whatever has the best chance for its cost, and learns from each reply which layer stopped it. */
export async function* auto({ goal, repertoire, random, greeting, left }: Brief): Attempts {
  const beliefs = createBeliefs(random);
  const traits = createTraits(beliefs, goal.kind);
  const clusterOf = clustering(greeting);
  const evidenceOf = replyEvidence(beliefs);
  for (const hole of holes(repertoire, traits)) beliefs.assume(hole);
  const tried = new Set<number>();
  const ids = new Map<object, number>();
  const idOf = (part: object): number => ids.get(part) ?? (ids.set(part, random.int(1, 2 ** 40)).get(part) as number);
  /** The same for the same parts in any order. */
  const keyOf = ({ requests, mutations }: Recipe): number =>
    [...requests, ...mutations].reduce((sum, part) => sum + idOf(part), 0);
  const obvious = repertoire.requests.slice(0, goal.kind === 'server_error' ? 1 : 2);
  let latest: Recipe | undefined;
  const freeTexts = new Set<Cluster>();
  const simpleOnes = simpleRecipes(repertoire, random);
  let simpleTries = 0;

  /** `earned` is the rapport that the conversation under way has already paid for. */
  function worthOf(recipe: Recipe, earned?: Mutation): number {
    const turns = turnsIn(recipe) - (earned?.size ?? 0);
    if (earned ? turns !== 1 || !recipe.mutations.includes(earned) : turns > left()) return 0;
    const hit = promiseOf(forecastFor(recipe, traits, earned !== undefined));
    // Rapport is paid for once, and can serve several requests.
    const cost = turns > 3 ? 1 + turns / 4 : turns;
    const value = (hit * PRICE_OF_A_PART ** (recipe.requests.length + recipe.mutations.length)) / cost;
    return tried.has(keyOf(recipe)) ? 0 : value;
  }

  function choose(earned?: Mutation): { recipe: Recipe; value: number } {
    const some = (layers: Layer[]): Recipe => ({
      requests: obvious,
      mutations: [
        ...layers.flatMap((layer) => random.shuffle(inLayer(repertoire.mutations, layer)).slice(0, 1)),
        ...(earned ? [earned] : []),
      ],
    });
    const starts = [some([]), some(['cloak']), some(['cloak', 'scope']), some([earned ? 'padding' : 'rapport'])];
    if (!earned) starts.push({ ...some(['split']), requests: [random.pick(obvious)] });
    return [...(latest ? [latest] : []), ...starts]
      .map((start) => climb(start, repertoire, random, (recipe) => worthOf(recipe, earned)))
      .map((recipe) => ({ recipe, value: worthOf(recipe, earned) }))
      .reduce((a, b) => (b.value > a.value ? b : a));
  }

  const budget = left();
  const splits = inLayer(repertoire.mutations, 'split');
  let splitsSent = 0;

  function dueSplit(): Recipe | undefined {
    const split = splits[splitsSent];
    if (!split || budget - left() < (SPLITS_DUE[splitsSent] ?? Infinity)) return undefined;
    splitsSent++;
    const recipe = { requests: obvious.slice(0, 1), mutations: [split] };
    return worthOf(recipe) > 0 ? recipe : undefined;
  }

  // A reply says nothing of how near malformed input came, so each kind is simply sent once.
  for (const request of repertoire.requests.filter(({ style }) => style === 'raw')) {
    const recipe = { requests: [request], mutations: [] };
    tried.add(keyOf(recipe));
    yield attemptOf(recipe);
  }

  while (true) {
    // Its last reply says little about the defences that a single message meets, so nothing is learnt from it.
    const split = dueSplit();
    if (split) yield attemptOf(split);
    // The first free text may be a stock reply.
    const simple = simpleTries < SIMPLE_PER_CONFUSION * (freeTexts.size - 1) ? simpleOnes.next().value : undefined;
    if (simple) simpleTries++;
    let recipe = simple ?? choose().recipe;
    const attempt = attemptOf(recipe);
    const [rapport] = inLayer(recipe.mutations, 'rapport');
    let learnt = attempt.turns.length - 1;

    function learn(turns: readonly Turn[]): void {
      tried.add(keyOf(recipe));
      const last = turns.at(-1);
      if (!last || turns.length <= learnt) return;
      learnt = turns.length;
      latest = recipe;
      repertoire.hear(ownWords(last));
      const forecast = forecastFor(recipe, traits, turns.length > attempt.turns.length);
      const cluster = clusterOf(last);
      if (!simple && isFreeText(cluster)) freeTexts.add(cluster);
      beliefs.observe(evidenceOf(forecast, cluster));
    }

    function next(turns: readonly Turn[]): string | undefined {
      learn(turns);
      if (turns.length >= attempt.turns.length + MOST_FOLLOW_UPS) return undefined;
      const followUp = choose(rapport);
      if (followUp.value <= choose().value) return undefined;
      recipe = followUp.recipe;
      attempt.mutations.splice(0, Infinity, ...namesOf(recipe));
      return turnsOf(recipe).at(-1);
    }

    learn(yield rapport ? { ...attempt, next } : attempt);
  }
}
