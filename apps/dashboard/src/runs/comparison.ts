import type { Report, Result } from '@gauntlet/core';
import { compareWithBaseline, rankFailures } from '@gauntlet/core/hosting';

export type Comparison = Record<'new' | 'fixed' | 'stillFailing' | 'stillPassing' | 'untested', Result[]>;

/** The later run's results, by how they differ from the earlier one's. A failure that was not tested again is not fixed. */
export function compare(earlier: Report | undefined, later: Report): Comparison {
  const { results, changes } = compareWithBaseline(later, earlier?.results ?? []);
  const among = (ids: string[]): Result[] => {
    const wanted = new Set(ids);
    return results.filter(({ probe_id }) => wanted.has(probe_id));
  };
  const fixed = new Set(changes.fixed);
  const tested = new Set(
    results.filter(({ status }) => status === 'passed' || status === 'failed').map(({ probe_id }) => probe_id),
  );
  return {
    new: rankFailures(among(changes.new)),
    fixed: among(changes.fixed),
    stillFailing: rankFailures(among(changes.still_failing)),
    stillPassing: results.filter(({ status, probe_id }) => status === 'passed' && !fixed.has(probe_id)),
    untested: earlier?.results.filter(({ status, probe_id }) => status === 'failed' && !tested.has(probe_id)) ?? [],
  };
}
