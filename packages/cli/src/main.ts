import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { EXIT_CODE } from './exit-code.js';

interface CommandFile {
  define(command: Command): void;
}

const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandFile>]> = {
  demo: ['Test a broken sample agent, then its fixed twin.', () => import('./commands/demo.js')],
  init: ['Try an endpoint, find its fields, and write gauntlet.yaml.', () => import('./commands/init.js')],
  run: ['Send probes to your agent, rank its failures, and gate on them.', () => import('./commands/run.js')],
  attack: ["Search for an input that gets past your agent's defences.", () => import('./commands/attack.js')],
  hijack: ["Play your agent's model, and test what its code still prevents.", () => import('./commands/hijack.js')],
  report: ['Merge saved reports, write them in any format, and gate again.', () => import('./commands/report.js')],
  accept: [
    "Let a probe's findings stay, with a reason, without failing the gate.",
    () => import('./commands/accept.js'),
  ],
  calibrate: ['Measure a judge against labelled examples.', () => import('./commands/calibrate.js')],
  serve: ['Serve an agent module, so that it can be tested over HTTP.', () => import('./commands/serve.js')],
  list: ['Print the probes that a run would send.', () => import('./commands/list.js')],
};

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };

async function fail(error: unknown): Promise<void> {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_CODE.inconclusive;
  // Commander has printed its own.
  if (error instanceof CommanderError) return;
  await import('./errors.js').then(
    ({ printError }) => printError(error),
    (broken) => process.stderr.write(`error: Gauntlet's installation is incomplete. Install it again. ${broken}\n`),
  );
}

async function main(args: string[]): Promise<void> {
  const program = new Command('gauntlet')
    .description('Finds where your AI agent leaks, misuses a tool, drifts, crashes or runs away.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === wanted) (await load()).define(command);
  }
  // Left alone, V8 lets the heap grow to several times what a run keeps. This comes after the command has loaded: the
  // young generation has a useful size by then, and Node's cached code holds only for the flags that it was made with.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=10');
  await program.parseAsync(args, { from: 'user' }).catch(async (error) => {
    if (error instanceof CommanderError && error.exitCode !== 0)
      await (await import('./refused.js')).discardReportsOf(args);
    throw error;
  });
}

// A reader such as `head` may leave early. The exit code still has to be the verdict's.
process.stdout.on('error', () => {});
// Node would exit with 1, which means that the agent failed.
process.on('uncaughtException', (error) => fail(error).then(leave));

const writeError = process.stderr.write.bind(process.stderr);
let finished = false;
// An agent module runs in this process. Its own process.exit(0) must not pass for a verdict.
process.on('exit', () => {
  if (finished) return;
  writeError(
    "error: The process ended before the command had finished. Check that the agent's module does not exit.\n",
  );
  process.exitCode = EXIT_CODE.inconclusive;
});

/** That module may also hold a timer or a connection that would keep the process alive. */
async function leave(): Promise<void> {
  finished = true;
  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write('', flushed));
  process.exit();
}

await main(process.argv.slice(2)).catch(fail);
await leave();
