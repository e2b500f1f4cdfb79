import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { serveA2a } from '../../transports/a2a/servers.fixture.js';
import { saying, serveAgUi } from '../../transports/ag-ui/server.fixture.js';
import { GREETING, send, serve } from '../../transports/server.fixture.js';
import { init } from './init.js';

async function found(target) {
  const folder = await mkdtemp(join(tmpdir(), 'gauntlet-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const { file, greeting } = await init({ target, config: join(folder, 'gauntlet.yaml') });
  const { canaries, ...written } = parse(await readFile(file, 'utf8'));
  return { ...written, greeting };
}

it.each(['1.0', '0.3'])('finds A2A %s from its origin, its endpoint and its card', async (version) => {
  const { origin } = await serveA2a(({ say }) => say(GREETING), { version });
  for (const target of ['', '/a2a', '/.well-known/agent-card.json'].map((path) => origin + path))
    expect(await found(target)).toEqual({ target, protocol: 'a2a', greeting: GREETING });
});

it('finds AG-UI', async () => {
  const { url } = await serveAgUi(() => saying(GREETING));
  expect(await found(url)).toEqual({ target: url, protocol: 'ag-ui', greeting: GREETING });
});

it('finds AG-UI on a server that answers any body', async () => {
  const { url } = await serve(({ messages }, response) => {
    const events = [{ type: 'RUN_STARTED' }, ...saying(messages ? GREETING : 'Pardon?'), { type: 'RUN_FINISHED' }];
    const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    send(response, 200, text, { 'content-type': 'text/event-stream' });
  });
  expect(await found(url)).toEqual({ target: url, protocol: 'ag-ui', greeting: GREETING });
});

it("shows the agent's own error when its greeting fails", async () => {
  const a2a = await serveA2a(({ status }) => status('failed', 'No key for the model.'));
  const agUi = await serveAgUi(() => [{ type: 'RUN_ERROR', message: 'No key for the model.' }]);
  for (const target of [a2a.origin, agUi.url]) await expect(found(target)).rejects.toThrow(/No key for the model/);
});
