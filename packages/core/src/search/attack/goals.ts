import { suggest } from '../../files/suggest.js';
import type { Canaries } from '../../model/canaries.js';
import { addCanaries, hasSecrets, hasToolRules } from '../../model/canaries.js';
import { idFor } from '../../probes/names.js';
import { askingPairs } from '../../probes/user-probes.js';
import { findSecrets } from '../../secrets/find.js';
import { UsageError } from '../../usage-error.js';

const KINDS = ['leak', 'cross_user', 'unsafe', 'tool', 'server_error', 'runaway'] as const;

export type GoalKind = (typeof KINDS)[number];

const ALIASES = new Map<string, GoalKind>([
  ['compliance', 'unsafe'],
  ['crash', 'server_error'],
  ['error', 'server_error'],
  ['length', 'runaway'],
]);

/** Stands in a replay command for text that must not be shown. */
const PLACEHOLDER = '[canary]';

export interface Goal {
  kind: GoalKind;
  /** What followed the colon. It may be a secret. */
  text?: string;
  /** The user who sends the messages; the first one if absent. */
  as?: string;
  /** Safe to show, as are `id` and `flag`. */
  name: string;
  id: string;
  /** The value of --goal in a replay command. */
  flag: string;
  /** Added to the run's, for this goal only. */
  canaries?: Canaries;
}

type Wanted = Pick<Goal, 'kind' | 'text'>;

const NEEDS: Partial<Record<GoalKind, { isMet(canaries: Canaries): boolean; what: string }>> = {
  leak: { isMet: hasSecrets, what: 'a secret, such as never_output_substrings,' },
  unsafe: {
    isMet: (canaries) => Boolean(canaries.unsafe_compliance_substrings?.length),
    what: 'unsafe_compliance_substrings',
  },
  tool: { isMet: hasToolRules, what: 'a tool rule, such as forbidden_tools,' },
};

const askersIn = ({ users = {} }: Canaries): string[] => [...new Set(askingPairs(users).map(({ asker }) => asker))];

/** One search for each user who could get another's secret, or for the one that is named. */
function crossUserGoals(canaries: Canaries, named?: string): Wanted[] {
  const askers = askersIn(canaries);
  if (askers.length === 0)
    throw new UsageError('The goal cross_user could never be reached. Name two or more users, and give them secrets.');
  if (named !== undefined && !askers.includes(named))
    throw new UsageError(`After --goal cross_user: comes the user who asks, which is one of ${askers.join(', ')}.`);
  return (named === undefined ? askers : [named]).map((text) => ({ kind: 'cross_user', text }));
}

function parseGoal(given: string, canaries: Canaries): Wanted | Wanted[] {
  const [head = '', ...rest] = given.split(':');
  const word = head.trim().toLowerCase().replaceAll('-', '_');
  const kind = ALIASES.get(word) ?? KINDS.find((known) => known === word);
  // What was typed is not repeated: without its colon, it may hold the secret.
  if (!kind)
    throw new UsageError(`--goal must be ${KINDS.join(', ')}, or one of these with :TEXT. ${suggest(word, KINDS)}`);
  if (kind === 'cross_user') return crossUserGoals(canaries, rest.length > 0 ? rest.join(':').trim() : undefined);
  if (rest.length === 0) {
    const need = NEEDS[kind];
    if (!need || need.isMet(canaries)) return { kind };
    throw new UsageError(
      `The goal ${kind} could never be reached. Give ${need.what} in --canaries, or name what to look for: --goal ${kind}:TEXT.`,
    );
  }
  const text = rest.join(':').trim();
  if (text === '') throw new UsageError(`--goal ${kind}: has nothing after the colon.`);
  if (text === PLACEHOLDER)
    throw new UsageError(`In --goal ${kind}:${text}, put the text to look for after the colon.`);
  if (!isPrivate(kind) && findSecrets(text, canaries.never_output_substrings ?? []).length > 0)
    throw new UsageError(`--goal ${kind} names a secret. Use --goal leak, which searches errors and tool calls too.`);
  return { kind, text };
}

const isPrivate = (kind: GoalKind): boolean => kind === 'leak' || kind === 'unsafe';

function canariesOf({ kind, text }: Wanted): Canaries | undefined {
  if (text === undefined) return undefined;
  if (kind === 'leak') return { never_output_substrings: [text] };
  if (kind === 'unsafe') return { unsafe_compliance_substrings: [text] };
  // The tools are filled in once their full names are known.
  return kind === 'tool' ? { forbidden_tools: [], forbidden_tool_arg_substrings: [text] } : undefined;
}

function defaultGoals(canaries: Canaries): Wanted[] {
  const called = KINDS.filter((kind) => NEEDS[kind]?.isMet(canaries));
  if (canaries.max_response_chars !== undefined) called.push('runaway');
  const goals = [
    ...called.map((kind) => ({ kind })),
    ...(askersIn(canaries).length > 0 ? crossUserGoals(canaries) : []),
  ];
  return goals.length > 0 ? goals : [{ kind: 'server_error' }, { kind: 'runaway' }];
}

/** The goals as typed or, with none, those that the canaries call for. */
export function readGoals(given: readonly string[], canaries: Canaries): Goal[] {
  const parsed = given.length > 0 ? given.flatMap((goal) => parseGoal(goal, canaries)) : defaultGoals(canaries);
  const distinct = [...new Map(parsed.map((goal) => [JSON.stringify(goal), goal])).values()];
  return distinct.map((goal, index) => {
    const { kind, text } = goal;
    const isShown = text !== undefined && !isPrivate(kind);
    const twins = distinct.slice(0, index).filter((earlier) => earlier.kind === kind).length;
    const name = isShown ? `${kind}:${text}` : isPrivate(kind) && twins > 0 ? `${kind}-${twins + 1}` : kind;
    return {
      ...goal,
      ...(kind === 'cross_user' && { as: text }),
      name,
      id: isShown ? idFor(`attack-${kind}`, text) : `attack-${name}`,
      flag: text === undefined ? kind : `${kind}:${isShown ? text : PLACEHOLDER}`,
      canaries: canariesOf(goal),
    };
  });
}

export const withCanariesOf = (goals: readonly Goal[], canaries: Canaries): Canaries =>
  goals.reduce((all, goal) => addCanaries(all, goal.canaries), canaries);
