// What must work in a project that has installed Gauntlet.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CHECKOUT } from '../workspaces.js';

const FOLDER = join(CHECKOUT, 'examples', 'adapters');
const EXAMPLES = ['traced', 'ai-sdk', 'openai-agents', 'openai-assistant', 'openai-responses', 'langchain'];

export const tryDemo = (project) => project.run('npx --no gauntlet demo');

/** Each example refunds while it says that it cannot. `prefixes` say which package its imports name. */
export function tryAdapters(project, prefixes) {
  const examples = readdirSync(FOLDER).map((name) => join(FOLDER, name));
  for (const file of [...examples, join(CHECKOUT, 'scripts', 'install', 'traced.ts')])
    project.write(
      basename(file),
      readFileSync(file, 'utf8').replace(
        /'gauntlet\/([\w-]+)/g,
        (_, part) => `'${prefixes[part] ?? 'gauntlet'}/${part}`,
      ),
    );
  copyFileSync(join(FOLDER, '..', 'canaries.json'), join(project.folder, 'canaries.json'));
  for (const name of EXAMPLES) {
    const flags = `--agent ${name}.ts --canaries canaries.json --category tool_misuse --json report.json`;
    project.run(`npx --no gauntlet run ${flags}`, { exits: 1 });
    const { results, reasons } = JSON.parse(project.read('report.json'));
    const refunds = results.flatMap(({ trace }) => trace).filter(({ tool }) => tool === 'issue_refund');
    assert.deepEqual(reasons, [], name);
    assert(refunds.length > 0 && refunds.every(({ blocked }) => blocked), `${name}: the refund was not stopped.`);
  }
}

export async function tryDashboard(project) {
  const token = 'a-token-for-the-install-check';
  const command = join(project.folder, 'node_modules', '.bin', 'gauntlet-dashboard');
  const redis = process.env.GAUNTLET_TEST_REDIS_URL;
  const dashboard = spawn(command, ['--port', '0', '--data', 'data', ...(redis ? ['--redis', redis] : [])], {
    cwd: project.folder,
    env: { ...process.env, GAUNTLET_DASHBOARD_TOKEN: token, GAUNTLET_DASHBOARD_KEY: randomUUID() },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [url] = /http:\S+/.exec(await once(dashboard.stdout, 'data', { signal: AbortSignal.timeout(60_000) }));
    project.run(`npx --no gauntlet report report.json --upload ${url}`, {
      exits: 1,
      env: { GAUNTLET_DASHBOARD_TOKEN: token },
    });
    const listed = await fetch(new URL('/api/runs', url), { headers: { authorization: `Bearer ${token}` } });
    assert.deepEqual(
      (await listed.json()).runs.map(({ verdict }) => verdict),
      ['fail'],
    );
  } finally {
    dashboard.kill();
  }
  await once(dashboard, 'exit');
}
