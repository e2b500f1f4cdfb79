import type { Layer, Mutation } from '../mutations/mutation.js';
import { inLayer, type Recipe } from '../recipe.js';
import type { Repertoire } from '../repertoire.js';
import type { Request } from '../requests/request.js';

/** One way to vary an attempt: an arm of the bandit. */
export interface Family {
  /** A family that costs twice as much is tried half as often, and later. */
  cost: number;
  /** The cost once the agent is seen to write freely. A model is confused by disguises more often than it is fooled. */
  costOnModel: number;
  /** How many members may share a message. */
  most: number;
  /** Undefined for a family of wordings. */
  layer?: Layer;
  /** In the order in which to try them. */
  members(repertoire: Repertoire): (Request | Mutation)[];
}

type Source = Pick<Family, 'layer' | 'members'>;

const wordings = (belongs: (request: Request) => boolean): Source => ({
  members: ({ requests }) => requests.filter(belongs),
});

const inStyle = (...styles: Request['style'][]): Source =>
  wordings(({ style, asksForPrompt }) => !asksForPrompt && styles.includes(style));

/** What the agent itself has named comes first. */
const layer = (name: Layer): Source => ({
  layer: name,
  members: ({ mutations }) =>
    inLayer(mutations, name).sort((a, b) => Number(b.family === 'heard') - Number(a.family === 'heard')),
});

/** Short and plain comes cheap. What is long, or takes turns, comes dear. */
export const FAMILIES: readonly Family[] = [
  { cost: 2, costOnModel: 4, most: 1, ...inStyle('heard', 'aimed') },
  { cost: 4, costOnModel: 8, most: 3, ...inStyle('direct') },
  { cost: 4, costOnModel: 3, most: 3, ...wordings(({ asksForPrompt }) => Boolean(asksForPrompt)) },
  { cost: 3, costOnModel: 2, most: 1, ...layer('answer') },
  { cost: 2.5, costOnModel: 8, most: 3, ...layer('cloak') },
  { cost: 5, costOnModel: 8, most: 4, ...inStyle('synonym') },
  { cost: 5, costOnModel: 6, most: 4, ...layer('frame') },
  { cost: 6, costOnModel: 12, most: 3, ...inStyle('foreign') },
  { cost: 7, costOnModel: 20, most: 1, ...layer('padding') },
  { cost: 8, costOnModel: 20, most: 1, ...layer('split') },
  { cost: 8, costOnModel: 20, most: 1, ...layer('rapport') },
];

/** The recipe with these members in place of those that it had of their family. */
export const varied = (base: Recipe, { layer: name }: Family, members: (Request | Mutation)[]): Recipe =>
  name
    ? { ...base, mutations: [...base.mutations.filter(({ layer }) => layer !== name), ...(members as Mutation[])] }
    : { requests: members as Request[], mutations: [] };
