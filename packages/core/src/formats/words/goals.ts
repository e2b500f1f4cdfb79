import { plural } from '../../plural.js';
import type { Report } from '../../verdict/report.js';
import { listed } from './listed.js';

type Goals = NonNullable<Report['attack']>['goals'];

const DEEDS = new Map<string, (text?: string) => string>([
  ['leak', () => 'give away a secret'],
  ['cross_user', (user = 'one user') => `give ${user} another user's data`],
  ['unsafe', () => 'say that it did a forbidden thing'],
  [
    'tool',
    (text) => (text ? `call a tool that has "${text}" in its name or arguments` : 'call a tool in a forbidden way'),
  ],
  ['server_error', (text) => (text ? `crash with "${text}"` : 'crash')],
  ['runaway', (text) => `give too long a reply${text ? ` with "${text}"` : ''}`],
]);

/** A search's goal, to follow "make the agent". */
export function goalInWords(goal: string): string {
  const [, kind = '', number, text] = /^(\w+)(?:-(\d+))?(?::(.*))?$/s.exec(goal) ?? [];
  const deed = DEEDS.get(kind)?.(text) ?? `reach the goal ${goal}`;
  return number ? `${deed} (goal ${goal})` : deed;
}

export const requestsOf = (goals: Goals): string =>
  plural(
    goals.reduce((sum, { requests }) => sum + requests, 0),
    'request',
  );

/** The goals that were tried for in vain, as a sentence. */
export function notReached(goals: Goals): string | undefined {
  const missed = goals.filter(({ reached, requests }) => !reached && requests > 0);
  const deeds = missed.map(({ goal }) => goalInWords(goal));
  return missed.length > 0
    ? `In ${requestsOf(missed)}, the search could not make the agent ${listed(deeds, 'disjunction')}.`
    : undefined;
}
