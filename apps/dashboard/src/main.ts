import { createRequire } from 'node:module';
import { join } from 'node:path';
import { UsageError } from '@gauntlet/core';
import { messageOf } from '@gauntlet/core/hosting';
import { printable } from '@gauntlet/core/internal';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { checkProxy } from './agents/outbound.js';
import { type DashboardOptions, startDashboard } from './dashboard.js';
import { changeKey } from './secrets/change-key.js';
import { findSecret, missingKey } from './secrets/keys.js';
import { createVault } from './secrets/vault.js';
import { backUp } from './store/database.js';

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };

const parsedAs =
  <Value>(schema: z.ZodType<Value>, expected: string) =>
  (text: string): Value => {
    const { success, data } = schema.safeParse(text);
    if (!success) throw new InvalidArgumentError(`It must be ${expected}.`);
    return data;
  };

const wholeNumber = (least: number, most: number) =>
  parsedAs(z.coerce.number().int().min(least).max(most), `a whole number from ${least} to ${most}`);

// npm passes Ctrl+C on to a process that already got it, so a second signal must not cut the shutdown short.
const stopRequested = (): Promise<unknown> =>
  new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

async function serve(options: DashboardOptions): Promise<void> {
  const { url, newToken, close } = await startDashboard(options);
  const stopped = stopRequested();
  console.log(`The dashboard is at ${url}`);
  if (newToken) console.log(`Sign in with this token, which is kept in ${join(options.data, 'token')}:\n${newToken}`);
  await stopped;
  await close();
}

async function work({ redis, data }: DashboardOptions): Promise<void> {
  const key = findSecret('key', data);
  if (!redis) throw new UsageError("A worker needs --redis, with the dashboard's URL of it.");
  if (!key) throw missingKey();
  await checkProxy();
  await (await import('./queue/worker.js')).startWorker(redis, createVault(key));
  console.log('The worker is ready.');
  await stopRequested();
}

const program = new Command('gauntlet-dashboard')
  .description('Tests your agents on a schedule, and shows what changed.')
  .version(version)
  .exitOverride()
  .configureHelp({ showGlobalOptions: true })
  .option('--port <N>', '0 picks a free one.', wholeNumber(0, 65_535), 8090)
  .option('--host <ADDRESS>', 'The address to listen on.', parsedAs(z.string().min(1), 'an address'), '127.0.0.1')
  .option('--data <DIR>', 'The folder of the database.', '.gauntlet-dashboard')
  .option(
    '--public-url <URL>',
    'Where people reach it, for links in alerts and for secure cookies.',
    parsedAs(
      z.url({ protocol: /^https?$/ }).refine((url) => URL.parse(url)?.href === `${URL.parse(url)?.origin}/`),
      'a URL without a path, such as https://gauntlet.example.com',
    ),
  )
  .option('--keep-days <N>', 'Delete older runs. Without it, all are kept.', wholeNumber(1, 36_500))
  .addOption(new Option('--redis <URL>', 'Queue runs for workers.').env('GAUNTLET_REDIS_URL'))
  .option('--shards <N>', 'With --redis, the parts that a run is split into.', wholeNumber(1, 64), 4)
  .action(serve);

program
  .command('worker')
  .description('Take shards of runs from Redis.')
  .action(() => work(program.opts()));

program
  .command('backup <FILE>')
  .description('Copy the database, also while the dashboard runs.')
  .action((file: string) => {
    backUp(program.opts().data, file);
    console.log(`Wrote ${file}. To restore it you also need the key, which is not in it.`);
  });

program
  .command('change-key')
  .description(
    'Encrypt all secrets with a new key: GAUNTLET_DASHBOARD_NEW_KEY, or a random one. Stop the dashboard first.',
  )
  .action(() => {
    const { data } = program.opts();
    const nextStep =
      changeKey(data) === 'file'
        ? `It is in ${join(data, 'key')}.`
        : 'Set GAUNTLET_DASHBOARD_KEY to it before you start the dashboard.';
    console.log(`All secrets are now encrypted with the new key. ${nextStep}
Restart every worker with the new key: until then it takes no runs.
Earlier backups open only with your own copy of the old key. Make a new backup, and keep the new key apart from it.`);
  });

await program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) console.error(`error: ${printable(messageOf(error))}`);
  process.exitCode = error.exitCode === 0 ? 0 : 2;
});
process.exit();
