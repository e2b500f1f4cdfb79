import { UsageError } from '@gauntlet/core';
import { printable } from '@gauntlet/core/internal';
import { masked, printOwn, releaseOutput } from './foreign-output.js';

export function printError(error: unknown): void {
  const debug = process.env.GAUNTLET_DEBUG && error instanceof Error ? error.stack : undefined;
  const text =
    error instanceof UsageError ? error.message : (debug ?? `Unexpected ${error}. Set GAUNTLET_DEBUG=1 to see where.`);
  releaseOutput();
  printOwn(() => process.stderr.write(`error: ${printable(masked(text))}\n`));
}

/** A promise that an agent in this process forgot to await is no reason to stop testing or serving it. */
export function surviveAgentErrors(): void {
  process.on('unhandledRejection', () =>
    printOwn(() => process.stderr.write('warning: The agent left a rejected promise unhandled.\n')),
  );
}
