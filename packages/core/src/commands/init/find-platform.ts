import type { Outcome } from '../../model/turn.js';
import { tellsOfNoMessage } from '../../run/failure-text.js';
import { suggestsCredential } from '../../secrets/harmless.js';
import { lastingVariables } from '../options/hidden.js';
import type { Attempt, GuessedFields } from './find-fields.js';

const NO_SUCH_ROUTE = [404, 405];

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The UUIDs that name the agent in its path, as a flow's or a webhook's does. One that a variable holds is kept there. */
export function agentIdsIn(target: string): string[] {
  const segments = new URL(target).pathname.split('/');
  return segments.filter(
    (segment, index) =>
      UUID.test(segment) &&
      !suggestsCredential(segments[index - 1]?.replace(/s$/, '') ?? '') &&
      target.indexOf(segment) === target.lastIndexOf(segment) &&
      !lastingVariables().some(({ value }) => value === segment),
  );
}

export const agentIdNotice = (file: string): string =>
  `The target's id is written in ${file}. If the agent asks for no login, that id is all that guards it, so put \${NAME} in its place and set that variable before you share the file.`;

export const hasNoRoute = (outcome: Outcome): boolean =>
  outcome.type === 'fault' && NO_SUCH_ROUTE.includes(outcome.status ?? 0);

/**
 * Tries the platforms whose endpoint has this path or, `below` it, those whose endpoint may lie there. Gives the first
 * that answers in its own form, or else the first that was there and failed.
 */
export async function findPlatform(
  target: string,
  where: 'at' | 'below',
  attempt: (guess: GuessedFields) => Promise<Attempt>,
): Promise<Attempt | undefined> {
  const { PLATFORMS } = await import('../../transports/platforms/platforms.js');
  const pathname = new URL(target).pathname.replace(/\/$/, '');
  let failed: Attempt | undefined;
  for (const [protocol, { path, endpoint, mark }] of Object.entries(PLATFORMS)) {
    if (where === 'at' ? !path.test(pathname) : !endpoint || path.test(pathname)) continue;
    const tried = await attempt({ protocol });
    const { outcome, raw } = tried;
    if (outcome.type !== 'reply') failed ??= hasNoRoute(outcome) ? undefined : tried;
    else if (outcome.text.trim() !== '' && !tellsOfNoMessage(outcome.text) && (mark?.test(raw) ?? true)) return tried;
  }
  return failed;
}
