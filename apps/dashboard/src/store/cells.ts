import type { Report, Result } from '@gauntlet/core';
import { compareSeverity } from '@gauntlet/core/hosting';

/** What a run must be able to see to have a finding again. */
export type Sought = Pick<Result['findings'][number], 'kind' | 'need' | 'grader'>;

/** What the grid needs of one result, kept apart so that it need not unpack reports. */
export type Cell = [
  probeId: string,
  status: Result['status'],
  severity: Result['severity'],
  isFlaky: boolean,
  sought?: Sought[],
];

/** What a run could find, and whether it sent every probe that the agent has. */
export type Reach = Pick<Report, 'coverage' | 'watched'> & { isWhole: boolean };

export const distinct = (sought: Sought[]): Sought[] => [
  ...new Map(sought.map((item) => [JSON.stringify(item), item])).values(),
];

/** In a report of the first release, only the regression test names the needs. */
function soughtIn({ findings, regression }: Result): Sought[] {
  const needs = [regression?.needs ?? []].flat().map(String);
  return distinct(
    findings.flatMap(({ kind, need, grader }) =>
      (need || needs.length === 0 ? [need] : needs).map((each) => ({ kind, need: each, grader })),
    ),
  );
}

function cellOf(result: Result): Cell {
  const { probe_id, status, severity, trials = 1, failures = 0 } = result;
  const isFlaky = failures > 0 && failures < trials;
  return status === 'failed'
    ? [probe_id, status, severity, isFlaky, soughtIn(result)]
    : [probe_id, status, severity, isFlaky];
}

const WORST_FIRST = ['failed', 'inconclusive', 'passed', 'not_exercised'];

/** One a probe. Where merged runs have several results for it, the worst stands. */
export function cellsOf(results: readonly Result[]): Cell[] {
  const worstLast = results.toSorted(
    (a, b) =>
      WORST_FIRST.indexOf(b.status) - WORST_FIRST.indexOf(a.status) ||
      compareSeverity(b.severity ?? 'INFO', a.severity ?? 'INFO'),
  );
  const inOrder = new Map([...results, ...worstLast].map((result) => [result.probe_id, result]));
  return [...inOrder.values()].map(cellOf);
}

export const reachOf = ({ coverage, watched, partial, attack, reasons, verdict }: Report, outcome: string): Reach => ({
  coverage: coverage && { ...coverage, unchecked: coverage.unchecked.map(({ kind }) => ({ kind, reason: '' })) },
  watched,
  isWhole: outcome === verdict && !partial && !attack && reasons.length === 0,
});

export const worstIn = ({ results }: Report): Result['severity'] =>
  results.flatMap(({ findings }) => findings.map(({ severity }) => severity)).sort(compareSeverity)[0] ?? null;
