import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../packages/core/src/files/folder.fixture.js';
import { findingOf, reportOf, resultOf } from '../../../packages/core/src/verdict/report.fixture.js';
import { startDashboard } from './dashboard.js';

export { canaries, serveStoreAgent } from '../../../packages/cli/sample/store-agent/server.js';
export { send, serve, serveAgent } from '../../../packages/core/src/transports/server.fixture.js';
export { findingOf, folderWith, reportOf, resultOf };

export const TOKEN = 'full-token-5d1c';
export const UPLOAD_TOKEN = 'upload-token-9b7e';

const ENVIRONMENT = {
  GAUNTLET_DASHBOARD_TOKEN: TOKEN,
  GAUNTLET_DASHBOARD_UPLOAD_TOKEN: UPLOAD_TOKEN,
  GAUNTLET_DASHBOARD_KEY: '',
  GAUNTLET_REDIS_URL: '',
};

export const until = (check, timeout = 20_000) => vi.waitUntil(check, { timeout, interval: 30 });

/** Every file of a folder, as one text. */
export const bytesIn = (folder) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join();

const STATES = {
  P: {},
  F: { findings: [findingOf()] },
  L: { findings: [findingOf('LOW')] },
  I: { reason: { cause: 'Down.' } },
};
let reportsMade = 0;

/** From such as `{ a: 'P', b: 'F' }`: passed, failed, failed below the gate (L), inconclusive. Each starts after the last. */
export const reportWith = (states, run = {}) =>
  reportOf(
    Object.entries(states).map(([id, state]) => resultOf(id, STATES[state])),
    { run: { started_at: new Date(Date.UTC(2025, 0, 1, 0, reportsMade++)).toISOString(), ...run } },
  );

function clientOf(url) {
  const request = (path, { token = TOKEN, headers, ...init } = {}) =>
    fetch(url + path, {
      redirect: 'manual',
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      ...init,
    });
  const post = (path, form = {}, init = {}) =>
    request(path, { method: 'POST', body: new URLSearchParams(form), ...init });
  const text = async (path) => (await request(path)).text();
  const json = async (path) => JSON.parse(await text(path));
  const runs = async () => (await json('/api/runs')).runs;
  const ended = (id, timeout) => until(async () => (await runs()).find((run) => run.id === id && run.verdict), timeout);
  async function start(agent) {
    await post(`${agent}/run`);
    return (await runs())[0].id;
  }
  return {
    url,
    request,
    post,
    text,
    json,
    runs,
    start,
    ended,
    run: async (agent) => ended(await start(agent)),
    upload: (report, query = '', init = {}) =>
      request(`/api/runs${query}`, { method: 'POST', body: JSON.stringify(report), ...init }),
    /** Gives the path of the agent's page. */
    async addAgent(form) {
      const response = await post('/agents', { name: 'Store', ...form });
      if (response.status !== 303) throw new Error(/role="alert">([^<]*)/.exec(await response.text())?.[1]);
      return response.headers.get('location');
    },
  };
}

/** A dashboard in this process, for one test. */
export async function openDashboard({ data = folderWith()(), env, ...options } = {}) {
  for (const [name, value] of Object.entries({ ...ENVIRONMENT, ...env })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { url, close } = await startDashboard({ port: 0, host: '127.0.0.1', shards: 4, data, ...options });
  onTestFinished(close);
  return { ...clientOf(url), data, close };
}

/** The built command, as a process of its own. */
export function startCommand(args, env = {}) {
  const bin = fileURLToPath(new URL('../bin/gauntlet-dashboard.js', import.meta.url));
  const child = spawn(process.execPath, [bin, ...args], { env: { ...process.env, ...ENVIRONMENT, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => {
      output += chunk;
    });
  const finished = once(child, 'close').then(([code]) => ({ code, output }));
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal);
    return finished;
  };
  onTestFinished(() => kill());
  const printed = (pattern) =>
    until(() => {
      if (child.exitCode !== null) throw new Error(`The command ended: ${output}`);
      return pattern.exec(output);
    });
  return { finished, kill, printed };
}

export async function spawnDashboard(data, env) {
  const command = startCommand(['--port', '0', '--data', data], env);
  const [, url] = await command.printed(/is at (\S+)\n/);
  return { ...clientOf(url), ...command };
}
