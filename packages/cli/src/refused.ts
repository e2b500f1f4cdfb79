import { parseArgs } from 'node:util';
import { discardEarlierReports, REPORT_KEYS } from '@gauntlet/core/internal';
import { withConfig } from './flags.js';

/** A command line that was refused leaves no earlier report either. It is read again, with any flag allowed. */
export async function discardReportsOf([command = '', ...args]: string[]): Promise<void> {
  if (!['run', 'attack', 'hijack', 'report'].includes(command)) return;
  const options = Object.fromEntries(REPORT_KEYS.map((key) => [key, { type: 'string', multiple: true } as const]));
  const { values, positionals } = parseArgs({
    args,
    options: { ...options, config: { type: 'string' } },
    strict: false,
  });
  await discardEarlierReports(
    command === 'report' ? values : (withConfig(values as object) as typeof values),
    positionals,
  );
}
