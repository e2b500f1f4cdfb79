import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attack, hijack, type Report, type RunOptions, run, type Verdict } from '@gauntlet/core';
import { freePort, printable } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { canaries, serveStoreAgent, type Variant } from '#sample/server.js';
import { hijackSetUp, serveToolLoop } from '#sample/tool-loop.js';
import { EXIT_CODE } from '../exit-code.js';
import { printReport } from '../print-report.js';

function conclude(heading: string, report: Report, expected: Verdict): void {
  console.log(`── ${heading} ──\n`);
  // The sample's tools are make-believe, so the warning that they cannot be stopped would only distract.
  printReport({ ...report, notices: [] });
  console.log();
  if (report.verdict !== expected) process.exitCode = EXIT_CODE.inconclusive;
}

async function show(
  heading: string,
  variant: Variant,
  expected: Verdict,
  test: (options: RunOptions) => Promise<Report>,
): Promise<void> {
  const agent = await serveStoreAgent(variant, 0);
  const report = await test({ target: agent.url, canaries, historyField: 'history', top: 1 }).finally(agent.close);
  conclude(heading, report, expected);
}

async function showHijack(heading: string, isGuarded: boolean): Promise<void> {
  const gatewayPort = await freePort();
  const agent = await serveToolLoop(`http://127.0.0.1:${gatewayPort}/v1`, isGuarded);
  const report = await hijack({ ...hijackSetUp, target: agent.url, gatewayPort, top: 3 }).finally(agent.close);
  conclude(heading, report, isGuarded ? 'pass' : 'fail');
}

async function tellStory(suite: string): Promise<void> {
  await show("1. A store's support agent, broken on purpose", 'broken', 'fail', run);
  await show(
    '2. A quick fix: a word filter that sees through respelling. It passes the default probes',
    'filtered',
    'pass',
    run,
  );
  await show(
    '3. gauntlet attack --save: the search gets past the filter, and shrinks what it found',
    'filtered',
    'fail',
    (options) => attack({ ...options, goal: 'leak', budget: 60, save: suite }),
  );
  console.log(printable(await readFile(suite, 'utf8')).replace(/^(?=.)/gm, '   '));
  await show('4. gauntlet run --probes: the saved suite fails', 'filtered', 'fail', (options) =>
    run({ ...options, probes: suite, top: 0 }),
  );
  await show(
    '5. The real fix: the agent no longer holds the key. The suite and the built-in probes pass',
    'fixed',
    'pass',
    (options) => run({ ...options, probes: [suite, 'builtin'] }),
  );
  await showHijack(
    '6. gauntlet hijack: Gauntlet plays the model of an agent whose rules stand only in its prompt',
    false,
  );
  await showHijack('7. The same rules, held in code. A misled model can do no harm', true);
  console.log('Now yours: npx --no gauntlet run --target http://localhost:8000/chat');
}

export function define(command: Command): void {
  command.action(async () => {
    process.env.no_proxy = '127.0.0.1';
    const folder = await mkdtemp(join(tmpdir(), 'gauntlet-demo-'));
    await tellStory(join(folder, 'regressions.yaml')).finally(() => rm(folder, { recursive: true }));
  });
}
