import { constants } from 'node:os';
import type { Options, Report, RunOptions } from '@gauntlet/core';
import { oneLine } from '@gauntlet/core/internal';
import { surviveAgentErrors } from './errors.js';
import { EXIT_CODE } from './exit-code.js';
import { guardOutput, printOwn, releaseOutput } from './foreign-output.js';
import { printReport } from './print-report.js';
import { startProgress } from './progress.js';

type Hooks = Pick<RunOptions, 'signal' | 'findsAccepted' | 'onWarning' | 'onProgress'>;

/** Runs a test with progress and interruption, prints its report, and sets the exit code. `json` will hold the report. */
export async function gate(test: (hooks: Hooks) => Promise<Report>, json?: Options['json']): Promise<void> {
  const interruption = new AbortController();
  let signalCode: number | undefined;
  // npm passes Ctrl+C on to a process that already got it, so a second signal must not kill the reports.
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.on(signal, () => {
      signalCode ??= 128 + constants.signals[signal];
      interruption.abort();
    });

  guardOutput();
  surviveAgentErrors();
  const progress = startProgress();
  const warned = new Set<string>();
  const onWarning = (warning: string): void => {
    warned.add(warning);
    progress.clear();
    printOwn(() => process.stderr.write(`warning: ${oneLine(warning)}\n`));
  };
  const report = await test({
    signal: interruption.signal,
    findsAccepted: true,
    onWarning,
    onProgress: progress.update,
  }).finally(progress.clear);
  releaseOutput();
  printOwn(() =>
    printReport({ ...report, notices: report.notices.filter((notice) => !warned.has(notice)) }, json?.toString()),
  );
  process.exitCode = signalCode ?? EXIT_CODE[report.verdict];
}
