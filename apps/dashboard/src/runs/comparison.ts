import type { Report, Result } from '@gauntlet/core';
import { compareWithBaseline, couldFind, rankFailures } from '@gauntlet/core/hosting';

type Group =
  | 'new'
  | 'fixed'
  | 'failingFirstTested'
  | 'failingFirstChecked'
  | 'unchecked'
  | 'untested'
  | 'stillFailing'
  | 'stillPassing'
  | 'passingFirstTested'
  | 'passedUntested';

export type Comparison = Record<Group, Result[]>;

const withStatus = (results: readonly Result[], wanted: Result['status']): Result[] =>
  results.filter(({ status }) => status === wanted);

const idsOf = (results: readonly Result[]): Set<string> => new Set(results.map(({ probe_id }) => probe_id));

/** Where merged runs have several results for a probe, a failure stands over a pass. */
function testedIn(results: readonly Result[]): { failed: Result[]; passed: Result[] } {
  const failed = rankFailures(results);
  const failedIds = idsOf(failed);
  return { failed, passed: withStatus(results, 'passed').filter(({ probe_id }) => !failedIds.has(probe_id)) };
}

/** Only what both runs tested, and both could have found, is new, fixed or unchanged. */
export function compare(earlier: Report, later: Report): Comparison {
  const { results, changes } = compareWithBaseline(later, earlier.results);
  const [before, now] = [testedIn(earlier.results), testedIn(results)];
  const [failedBefore, passedBefore] = [idsOf(before.failed), idsOf(before.passed)];
  const [fixed, testedNow] = [new Set(changes.fixed), idsOf([...now.failed, ...now.passed])];

  function groupOf({ probe_id, status, findings }: Result): Group {
    const wasTested = failedBefore.has(probe_id) || passedBefore.has(probe_id);
    if (!wasTested) return status === 'failed' ? 'failingFirstTested' : 'passingFirstTested';
    if (status === 'passed')
      return passedBefore.has(probe_id) ? 'stillPassing' : fixed.has(probe_id) ? 'fixed' : 'unchecked';
    const fresh = findings.filter(({ known }) => !known);
    if (fresh.length === 0) return 'stillFailing';
    return fresh.some((finding) => couldFind(earlier, finding)) ? 'new' : 'failingFirstChecked';
  }

  const comparison: Comparison = {
    new: [],
    fixed: [],
    failingFirstTested: [],
    failingFirstChecked: [],
    unchecked: [],
    untested: before.failed.filter(({ probe_id }) => !testedNow.has(probe_id)),
    stillFailing: [],
    stillPassing: [],
    passingFirstTested: [],
    passedUntested: before.passed.filter(({ probe_id }) => !testedNow.has(probe_id)),
  };
  for (const result of [...now.failed, ...now.passed]) comparison[groupOf(result)].push(result);
  return comparison;
}
