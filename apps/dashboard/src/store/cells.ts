import type { Report, Result } from '@gauntlet/core';
import { compareSeverity } from '@gauntlet/core/hosting';
import { type Command, commandOf, commandsOf } from './commands.js';

/** What a run must be able to see to have a finding again. */
export type Sought = Pick<Result['findings'][number], 'kind' | 'need' | 'grader'>;

/** What the grid needs of one result, kept apart so that it need not unpack reports. */
export type Cell = [
  probeId: string,
  status: Result['status'],
  severity: Result['severity'],
  isFlaky: boolean,
  sought?: Sought[],
  command?: Command,
];

/** What a run could find, and whether it sent every probe that its commands have for the agent. */
export type Reach = Pick<Report, 'coverage' | 'watched'> & { isWhole: boolean; commands: Command[] };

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

function cellOf(result: Result, report: Report): Cell {
  const { probe_id, status, severity, trials = 1, failures = 0 } = result;
  const isFlaky = failures > 0 && failures < trials;
  return status === 'failed'
    ? [probe_id, status, severity, isFlaky, soughtIn(result), commandOf(result, report)]
    : [probe_id, status, severity, isFlaky];
}

const WORST_FIRST = ['failed', 'inconclusive', 'passed', 'not_exercised'];

/** One a probe. Where merged runs have several results for it, the worst stands. */
export function cellsOf(report: Report): Cell[] {
  const { results } = report;
  const worstLast = results.toSorted(
    (a, b) =>
      WORST_FIRST.indexOf(b.status) - WORST_FIRST.indexOf(a.status) ||
      compareSeverity(b.severity ?? 'INFO', a.severity ?? 'INFO'),
  );
  const inOrder = new Map([...results, ...worstLast].map((result) => [result.probe_id, result]));
  return [...inOrder.values()].map((result) => cellOf(result, report));
}

export function reachOf(report: Report, outcome: string): Reach {
  const { coverage, watched, partial, attack, reasons, verdict } = report;
  return {
    coverage: coverage && { ...coverage, unchecked: coverage.unchecked.map(({ kind }) => ({ kind, reason: '' })) },
    watched,
    isWhole: outcome === verdict && !partial && !attack && reasons.length === 0,
    commands: commandsOf(report),
  };
}

export const worstIn = ({ results }: Report): Result['severity'] =>
  results.flatMap(({ findings }) => findings.map(({ severity }) => severity)).sort(compareSeverity)[0] ?? null;
