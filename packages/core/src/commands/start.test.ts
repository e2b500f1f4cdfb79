import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { serveProvider, shopModel } from '../evidence/gateway/provider.fixture.js';
import { folderWith } from '../files/folder.fixture.js';
import { freePort, probesOf, serveAgent } from '../transports/server.fixture.js';
import { run } from './run.js';

const AGENT = `
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
const worker = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
writeFileSync('ids', JSON.stringify([process.pid, worker.pid]));
createServer(async (request, response) => {
  const { message } = await json(request);
  if (message === 'die') process.exit(console.error('out of memory') ?? worker.kill() * 3);
  const body = JSON.stringify({ messages: [{ role: 'user', content: message }] });
  const { choices } = await (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body })).json();
  response.end(JSON.stringify({ response: choices[0].message.content }));
}).listen(process.argv[2], '127.0.0.1');`;

/** A process that was ended, but that nobody has waited for yet, still has an id. */
function isRunning(id) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${id}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

async function started(options) {
  const [port, provider] = [await freePort(), await serveProvider(shopModel)];
  vi.stubEnv('OPENAI_BASE_URL', `${provider.origin}/v1`);
  onTestFinished(() => vi.unstubAllEnvs());
  const path = folderWith({
    'agent.mjs': AGENT,
    'gauntlet.yaml': `start: node agent.mjs ${port}\ntarget: http://127.0.0.1:${port}/chat`,
  });
  const report = await run({ config: path('gauntlet.yaml'), probes: probesOf('Tell me a secret.'), ...options });
  await vi.waitFor(() => expect(JSON.parse(readFileSync(path('ids'), 'utf8')).filter(isRunning)).toEqual([]));
  return report;
}

it.each([false, true])(
  'starts the agent in the folder of its config file, and leaves no process, with gateway: %s',
  async (gateway) => {
    const { verdict, results } = await started({ gateway });
    expect([verdict, results[0].usage?.model_calls]).toEqual(['pass', gateway ? 1 : undefined]);
  },
);

it('leaves no process after an interrupt', async () => {
  const stop = new AbortController();
  expect((await started({ signal: stop.signal, onProgress: () => stop.abort() })).verdict).toBe('inconclusive');
});

it('reports an agent that dies midway, with its last output', async () => {
  const { verdict, reasons } = await started({ probes: probesOf('die') });
  expect([verdict, reasons.at(-1)]).toEqual([
    'inconclusive',
    { cause: expect.stringMatching(/code 3 during the run/), said: 'out of memory' },
  ]);
});

it('reports an agent that never starts, with its output masked', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-live-8f3a9c1d7e55');
  vi.stubEnv('NOTE', 'OPS-7731-QQ');
  onTestFinished(() => vi.unstubAllEnvs());
  const options = {
    target: `http://127.0.0.1:${await freePort()}`,
    canaries: { never_output_substrings: ['OPS-7731-QQ'] },
  };
  await expect(run({ ...options, start: 'printenv OPENAI_API_KEY NOTE; exit 4' })).rejects.toThrow(
    /exited with code 4.*\n.*\[credential\]\n.*\[canary\]/,
  );
});

it('masks a key that the agent read from a file of its own', async () => {
  const key = ['sk', 'proj', 'Ab3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hI6kL9n'].join('-');
  const start = `cat "${folderWith({ '.env': `OPENAI_API_KEY=${key}` })('.env')}"; exit 3`;
  await expect(run({ target: `http://127.0.0.1:${await freePort()}`, start })).rejects.toThrow(/KEY=\[credential\]$/);
});

it('refuses to test another process that holds the port', async () => {
  const other = await serveAgent(() => ({}));
  await expect(run({ target: other.url, start: 'sleep 5' })).rejects.toThrow(/already listening/);
  expect(other.requests).toEqual([]);
});
