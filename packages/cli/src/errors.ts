import { UsageError } from '@gauntlet/core';
import { printable } from '@gauntlet/core/internal';

export function printError(error: unknown): void {
  const debug = process.env.GAUNTLET_DEBUG && error instanceof Error ? error.stack : undefined;
  const text =
    error instanceof UsageError ? error.message : (debug ?? `Unexpected ${error}. Set GAUNTLET_DEBUG=1 to see where.`);
  process.stderr.write(`error: ${printable(text)}\n`);
}

/** A promise that an agent in this process forgot to await is no reason to stop testing or serving it. */
export function surviveAgentErrors(): void {
  process.on('unhandledRejection', () =>
    process.stderr.write('warning: The agent left a rejected promise unhandled.\n'),
  );
}
