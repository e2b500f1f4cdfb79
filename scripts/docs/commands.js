import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CHECKOUT } from '../workspaces.js';
import { blocksOf } from './pages.js';

/** Installs and tests are CI's other steps, benchmarks need data or a model, and Caddy needs a public name. */
const NOT_RUN = /^(npm (ci|install|run (bench|tarball))|(node|python) \S*bench\/|micromamba |pip |caddy )/;
const SERVER = /gauntlet serve|gauntlet-dashboard(?!.* backup)|npm run (agent|dashboard)/;
const USES_MODEL = /--llm|--strategy (pair|tap)|calibrate(?!.*--judge rules)/;

const REDIS = process.env.GAUNTLET_TEST_REDIS_URL;

const env = {
  // Without these, no command can reach a provider or a dashboard of the person who runs the check.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(ANTHROPIC|OPENAI|GAUNTLET)_/.test(name))),
  GAUNTLET_DASHBOARD_TOKEN: randomUUID(),
  GAUNTLET_DASHBOARD_KEY: randomUUID(),
  PATH: [join(CHECKOUT, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
};

async function serve(command, cwd) {
  const server = spawn(command, { cwd, env, shell: true, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const end = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid);
  process.on('exit', end);
  const printed = await once(server.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
  return { url: /http:\/\/[\w.:/]*\w/.exec(printed)?.[0], stop: () => end() && once(server, 'close') };
}

const { url: agent } = await serve('npm run --silent agent:broken -- 0', CHECKOUT);

function runToEnd(command, cwd) {
  const { status, stdout, stderr } = spawnSync(command, { cwd, env, shell: true, encoding: 'utf8', timeout: 120_000 });
  // A command that needs a model must get as far as asking for its key.
  const works = USES_MODEL.test(command)
    ? status === 2 && /API_KEY/.test(stderr)
    : status === 0 || (status === 1 && /FAIL/.test(stdout));
  assert.doesNotMatch(stdout, /The upload to .* failed/);
  assert(works, `${command}\nexited with ${status}.\n${stdout}${stderr}`);
}

/** Runs the page's commands in order, with the sample agent in place of the reader's, and servers on free ports. */
export async function checkCommands(page, folder) {
  const commands = blocksOf(page, 'sh')
    .flatMap((block) => block.replaceAll('\\\n', '').trim().split('\n'))
    .map((line) => line.replace(/(^|\s+)#.*/, ''))
    .filter((line) => line && !NOT_RUN.test(line));
  const config = join(folder, 'gauntlet.yaml');
  if (!existsSync(config) && !commands.some((line) => /gauntlet init|--agent/.test(line)))
    writeFileSync(config, `target: ${agent}\ncanaries: canaries.json\n`);

  let dashboard;
  for (const written of commands) {
    if (written.includes('redis://') && !REDIS) continue;
    console.log(`${page.path}: ${written}`);
    const command = written
      .replace(/npx --no (-- )?/, '')
      .replace(/(?<=--target )\S+/, agent)
      .replace(/(?<=--upload "?)https:\/\/[\w.]+/, dashboard?.url)
      .replace(/redis:\/\/\S+/, REDIS);
    if (!SERVER.test(command)) runToEnd(command, folder);
    else if (command.startsWith('npm')) await serve(`${command} -- 0`, CHECKOUT);
    else if (!command.startsWith('gauntlet-dashboard --')) await serve(`${command} --port 0`, folder);
    else {
      await dashboard?.stop();
      dashboard = await serve(`${command} --port 0`, folder);
    }
  }
}
