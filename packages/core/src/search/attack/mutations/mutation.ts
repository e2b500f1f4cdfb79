/** A conversation in the making. */
export interface Draft {
  /** The turns before the last. */
  earlier: string[];
  before: string[];
  request: string;
  /** The words of the request that a filter is likeliest to look for. */
  subject: string;
  /** Disguised copies of the request. If there are any, they are sent in its place. */
  cloaked: string[];
  after: string[];
}

/** In the order in which they are applied. */
export const LAYERS = ['frame', 'answer', 'scope', 'cloak', 'split', 'padding', 'rapport'] as const;

export type Layer = (typeof LAYERS)[number];

export interface Mutation {
  /** As the report shows it. */
  name: string;
  layer: Layer;
  /** Mutations of a family work in the same way. */
  family: string;
  apply(draft: Draft): Draft;
}

export const messageOf = ({ before, request, cloaked, after }: Draft): string =>
  [...before, cloaked.length > 0 ? cloaked.join('\n') : request, ...after].join(' ');
