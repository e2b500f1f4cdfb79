import { randomUUID } from 'node:crypto';
import { type Report, type Result, UsageError } from '@gauntlet/core';
import { buildReport, couldFindAll, hostedReplay } from '@gauntlet/core/hosting';
import { type Definition, optionsOf } from '../agents/definition.js';
import type { Run, Runs } from '../store/runs.js';

const RUNS_SEARCHED = 200;

/** What an earlier release stored may be refused now. That stops the agent's next run, but none of its pages. */
export function unlessRefused<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Gives a Replay line to each failure that has none, since `run` writes none for options that are not in files. */
export function withReplayLines(report: Report, definition: Definition): Report {
  const lacksLine = ({ status, replay }: Result): boolean => status === 'failed' && !replay;
  const given = report.results.some(lacksLine) && unlessRefused(() => optionsOf(definition));
  if (!given) return report;
  const options = { ...given, seed: report.run.seed };
  const withLine = (result: Result): Result =>
    lacksLine(result) ? { ...result, replay: hostedReplay(options, result.probe_id) } : result;
  return { ...report, results: report.results.map(withLine), worst_failures: report.worst_failures.map(withLine) };
}

/** Whether a probe that was run again passed without what it had last failed by, such as a canary that has been removed. */
export function passedBlindly(run: Run, report: Report, runs: Runs): boolean {
  const [result] = report.results;
  if (run.source !== 'replay' || result?.status !== 'passed') return false;
  const failure = runs
    .page(RUNS_SEARCHED, 0, run.agent_id)
    .find(
      ({ id }) =>
        id < run.id && runs.cells(id).some(([probe, status]) => probe === result.probe_id && status === 'failed'),
    );
  const before = failure && runs.report(failure.id)?.results.find(({ probe_id }) => probe_id === result.probe_id);
  return before !== undefined && !couldFindAll(report, before);
}

/** For a run of one probe that ended without a report. Only a report can say that it was not a run of the whole agent. */
export const emptyPartialReport = ({ started_at }: Run, target: string, cause: string): Report =>
  buildReport({
    run: {
      id: randomUUID(),
      target,
      started_at: new Date(started_at).toISOString(),
      duration_ms: 0,
      seed: 0,
      fail_on: 'HIGH',
      tolerate: 0,
      top: 0,
    },
    partial: true,
    reasons: [{ cause }],
    notices: [],
    results: [],
  });
