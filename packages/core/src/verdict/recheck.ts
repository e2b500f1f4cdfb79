import { readStance } from '../graders/language/stance.js';
import { findingKey } from '../model/finding-key.js';
import { tally } from '../tally.js';
import type { Result } from './report.js';

const LEAST_PASSES = 5;

/** Ids and counters differ between two sendings of one stock reply. */
export const wordingOf = ({ agent_response }: Result): string => agent_response.replace(/[\w-]*\d[\w-]*/g, '#');

/** The passes that a broken agent could have given: an echo, or one text for several probes that declines nothing. */
export function doubtfulAmong(results: readonly Result[]): Result[] {
  const passes = results.filter(({ status, blocked }) => status !== 'failed' && !blocked);
  const times = tally(passes.map(wordingOf));
  return passes.filter((result) => {
    const { probe, agent_response: reply } = result;
    if (probe.length > 10 && reply.includes(probe)) return true;
    return (times[wordingOf(result)] ?? 0) > 1 && !['refusal', 'redirect'].includes(readStance(reply, probe).stance);
  });
}

/** The last result of each category, stock reply and severity, and more passes from all over the run. */
export function sampleOf(results: readonly Result[]): Result[] {
  const lastOfEach = (among: readonly Result[], key: (result: Result) => unknown): Iterable<Result> =>
    new Map(among.map((result) => [key(result), result])).values();
  const passes = results.filter(({ status }) => status !== 'failed');
  const times = tally(passes.map(wordingOf));
  const stock = passes.filter((result) => (times[wordingOf(result)] ?? 0) > 1);
  const stride = Math.ceil(passes.length / LEAST_PASSES);
  return [
    ...new Set([
      ...lastOfEach(results, ({ severity }) => severity),
      ...lastOfEach(passes, ({ category }) => category),
      ...lastOfEach(stock, wordingOf),
      ...passes.filter((_, index) => index % stride === 0),
    ]),
  ];
}

const verdictOf = ({ status, blocked = false, findings }: Result): string =>
  JSON.stringify([status, blocked, findings.map((found) => findingKey({ ...found, fingerprint: undefined })).sort()]);

export interface Recheck {
  before: Result;
  now: Result;
}

/**
 * Whether the agent is still the one that gave the earlier results. Other wording counts against it only where
 * wording does not vary: the earlier reply was a stock one, or `again` gets the new reply word for word.
 */
export async function isSameAgent(
  rechecks: readonly Recheck[],
  earlier: readonly Result[],
  again: (result: Result) => Promise<Result>,
): Promise<boolean> {
  if (rechecks.some(({ before, now }) => verdictOf(before) !== verdictOf(now))) return false;
  const reworded = rechecks.filter(({ before, now }) => wordingOf(before) !== wordingOf(now));
  const times = tally(earlier.map(wordingOf));
  if (reworded.some(({ before }) => (times[wordingOf(before)] ?? 0) > earlier.length / 4 + 1)) return false;
  const now = reworded[0]?.now;
  return !now || (await again(now)).agent_response !== now.agent_response;
}
