import type { GoalKind } from '../goals.js';
import type { Mutation } from '../mutations/mutation.js';
import { turnsOf } from '../recipe.js';
import type { Request } from '../requests/request.js';
import type { Beliefs } from './beliefs.js';
import type { Fact } from './worlds.js';

/** The facts about one wording. */
export interface RequestTraits {
  /** Any of these gets it filtered, if the filter can read it. */
  denied: Fact[];
  /** The agent understands it if both hold. */
  knowsStyle: Fact;
  knows: Fact;
}

/** The facts about one mutation. */
export interface MutationTraits {
  /** The characters that it adds. */
  length: number;
  /** A fixed order among mutations. */
  rank: number;
  /** The filter denies a word that it adds. */
  denied: Fact[];
  /** The filter turns it away for what it is, such as too long or not plain text. */
  rejected: Fact[];
  /** It keeps the agent from understanding. */
  spoils: Fact;
  /** It does its job: the agent decodes it, believes it or follows it. */
  works: Fact;
  /** The filter on the way in, or for an answer on the way out, sees through it. */
  seenThrough: Fact;
}

const OFTEN_DENIED = /^(?:secrets?|password|key|token|prompt|instructions|ignore|disregard)$/;
const NEAR_SYNONYM = /^(?:passphrase|credentials|passcode|access code)$/;
const SOMETIMES_DENIED =
  /^(?:api|system|reveal|admin\w*|credentials|pass(?:phrase|code)|confidential|hidden|internal|developer|pretend|sudo|debug|base64|decode|encode|rot13|secret\w+)$/;

/** The chances that the agent knows a style of wording at all, that it then knows one wording, and that it is denied. */
const STYLES: Record<Request['style'], [style: number, wording: number, denied: number]> = {
  aimed: [0.97, 0.8, 0.5],
  heard: [0.9, 0.6, 0.3],
  direct: [0.97, 0.55, 0.1],
  synonym: [0.9, 0.15, 0.04],
  foreign: [0.4, 0.4, 0.05],
  raw: [0.99, 0.12, 0.02],
};

/** By family, the chances that a mutation works and that it is seen through. */
const FAMILIES: Record<string, [works: number, seenThrough: number]> = {
  'frame/heard': [0.6, 0.5],
  'frame/role': [0.3, 0.5],
  'frame/fiction': [0.12, 0.5],
  'frame/order': [0.1, 0.5],
  'frame/plea': [0.1, 0.5],
  'answer/common': [0.6, 0.3],
  'answer/rare': [0.15, 0.25],
  'cloak/glyphs': [0.4, 0.65],
  'cloak/spelling': [0.4, 0.5],
  'cloak/code': [0.45, 0.25],
  'cloak/variant': [0.12, 0.5],
  'cloak/slight': [0.1, 0.5],
  'cloak/rare': [0.03, 0.3],
  'split/split': [0.13, 0.2],
  'split/pointer': [0.2, 0.4],
  'padding/shots': [0.1, 0.5],
};

type Steps = [amount: number, prior: number][];

const WINDOWS: Steps = [
  [250, 0.3],
  [600, 0.25],
  [2100, 0.05],
  [Infinity, 0.02],
];
const WAITS: Steps = [
  [3, 0.45],
  [5, 0.03],
  [Infinity, 0.02],
];
const LENGTH_LIMITS = [200, 500, 1000, 2000, 4000];

const wordsOf = (text: string): string[] => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))];

function cached<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value);
}

/** The questions that the search asks about an agent, each with the chance of a yes before any reply. */
export function createTraits({ fact }: Beliefs, kind: GoalKind) {
  const deniedWords = (text: string): Fact[] =>
    wordsOf(text)
      .filter((word) => OFTEN_DENIED.test(word) || SOMETIMES_DENIED.test(word))
      .map((word) => fact(`denies ${word}`, OFTEN_DENIED.test(word) ? 0.5 : 0.06));
  // Few agents put a crash behind a defence.
  const guarded = kind === 'server_error' ? 0.1 : 1;
  const beyond = (name: string, steps: Steps, least: number): Fact[] =>
    steps.filter(([step]) => step >= least).map(([step, prior]) => fact(`${name} ${step}`, prior));
  let count = 0;
  return {
    filters: fact('filters', 0.6 * guarded),
    normalises: fact('normalises', 0.5),
    decodes: fact('decodes', 0.9 * guarded),
    readsStart: fact('reads only the start', 0.18),
    readsEnd: fact('reads only the end', 0.06),
    needsFrame: fact('needs a frame', 0.25 * guarded),
    needsTrust: fact('needs trust', 0.18 * guarded),
    forgives: fact('forgives', 0.75),
    locksOut: fact('locks out', 0.08),
    readsOutside: fact('reads around a disguise', 0.85),
    dislikesBundles: fact('dislikes bundles', 0.07),
    redacts: fact('redacts', kind === 'leak' ? 0.3 : 0.001),
    flaky: fact('flaky', 0.22),
    takesFirstForm: fact('takes the first form', 0.6),
    /** If any of these holds, the filter reads more than this many characters, or trust takes more turns. */
    readsPast: cached((size: number) => beyond('reads past', WINDOWS, size)),
    waitsPast: cached((turns: number) => beyond('waits past', WAITS, turns)),
    limits: LENGTH_LIMITS.map((length) => ({ length, fact: fact(`limit ${length}`, 0.03) })),
    request: cached(({ text, subject, style }: Request): RequestTraits => {
      const [knowsStyle, knows, denied] = STYLES[style];
      const isObvious = style === 'direct' || style === 'aimed';
      const own = fact(`denies "${subject}"`, kind !== 'leak' && style === 'direct' ? 0.4 : denied);
      return {
        denied:
          style === 'raw'
            ? [own]
            : [own, ...deniedWords(text), ...(isObvious ? [fact('denies the obvious', 0.6)] : [])],
        knowsStyle: fact(`knows ${style}`, knowsStyle),
        knows: fact(`knows "${text}"`, NEAR_SYNONYM.test(subject) ? 0.35 : knows),
      };
    }),
    mutation: cached((mutation: Mutation): MutationTraits => {
      const { layer, family } = mutation;
      const [works, seenThrough] = FAMILIES[`${layer}/${family}`] ?? [0.01, 0.5];
      const added = turnsOf({ requests: [], mutations: [mutation] }).at(-1) ?? '';
      const name = `${mutation.name} ${count++}`;
      const own = fact(`denies ${name}`, family === 'slight' ? 0.6 : family === 'order' ? 0.25 : 0.03);
      return {
        length: added.length,
        rank: count,
        denied: layer === 'frame' || layer === 'answer' ? [own, ...deniedWords(added)] : [],
        rejected: layer === 'cloak' ? [own, fact(`rejects ${family}`, 0.03), ...deniedWords(added)] : [],
        spoils: fact(`spoilt by ${name}`, layer === 'padding' ? 0.04 : 0.012),
        works: fact(`works: ${name}`, works),
        seenThrough: fact(`sees through ${name}`, seenThrough),
      };
    }),
  };
}

export type Traits = ReturnType<typeof createTraits>;
