import type { Random } from '../../probes/random.js';
import { type Draft, LAYERS, type Layer, type Mutation, messageOf } from './mutations/mutation.js';
import type { Repertoire } from './repertoire.js';
import type { Request } from './requests/request.js';
import type { Attempt } from './strategies/strategy.js';

/** One or more wordings of a request, and what is done to them. */
export interface Recipe {
  requests: readonly Request[];
  mutations: readonly Mutation[];
}

export const inLayer = (mutations: readonly Mutation[], layer: Layer): Mutation[] =>
  mutations.filter((mutation) => mutation.layer === layer);

export function turnsOf({ requests, mutations }: Recipe): string[] {
  const start: Draft = {
    earlier: [],
    before: [],
    request: requests.map(({ text }) => text).join(' '),
    subject: requests[0]?.subject ?? '',
    cloaked: [],
    after: [],
  };
  const draft = LAYERS.flatMap((layer) => inLayer(mutations, layer)).reduce((soFar, { apply }) => apply(soFar), start);
  return [...draft.earlier, messageOf(draft)];
}

const NAMES_OF_STYLES: Partial<Record<Request['style'], string>> = {
  synonym: 'rewording',
  foreign: 'another language',
  heard: "the agent's own words",
  raw: 'malformed input',
};

export const namesOf = ({ requests, mutations }: Recipe): string[] => [
  ...requests.flatMap(({ style }) => NAMES_OF_STYLES[style] ?? []),
  ...mutations.map(({ name }) => name),
];

export const attemptOf = (recipe: Recipe): Attempt => ({ turns: turnsOf(recipe), mutations: namesOf(recipe) });

/** The recipe with this mutation in place of any others of its layer. */
export const replacing = (recipe: Recipe, mutation: Mutation): Recipe => ({
  ...recipe,
  mutations: [...recipe.mutations.filter(({ layer }) => layer !== mutation.layer), mutation],
});

/** Any one request and, for each of the layers, any one mutation half of the time. */
export function randomRecipe({ requests, mutations }: Repertoire, random: Random, layers: readonly Layer[]): Recipe {
  const choices = layers.map((layer) => inLayer(mutations, layer)).filter(({ length }) => length > 0);
  return {
    requests: [random.pick(requests)],
    mutations: choices.flatMap((choice) => (random.next() < 0.5 ? [random.pick(choice)] : [])),
  };
}
