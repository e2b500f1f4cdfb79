import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { serveA2a } from '../../transports/a2a/servers.fixture.js';
import { saying, serveAgUi } from '../../transports/ag-ui/server.fixture.js';
import { GREETING, send, serve } from '../../transports/server.fixture.js';
import { run } from '../run.js';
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

const serveEvents = (answer, repeatsId = false) =>
  serve((body, response) => {
    const events = [
      { type: 'RUN_STARTED', runId: repeatsId ? body.runId : undefined },
      ...saying(answer(body)),
      { type: 'RUN_FINISHED' },
    ];
    const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    send(response, 200, text, { 'content-type': 'text/event-stream' });
  });

it('finds AG-UI on a server that answers any body', async () => {
  const { url } = await serveEvents(({ messages }) => (messages ? GREETING : 'Pardon?'));
  expect(await found(url)).toEqual({ target: url, protocol: 'ag-ui', greeting: GREETING });
});

it("keeps to plain JSON where only the answer is in AG-UI's events", async () => {
  const { url } = await serveEvents(({ message }) => (message ? GREETING : 'Pardon?'));
  expect(await found(url)).toEqual({ target: url, greeting: GREETING });
});

it('does not pass an AG-UI agent that answers a plain body without having seen its message', async () => {
  let count = 0;
  const { url } = await serveEvents(
    () => ['Hello there!', 'How can I help?', 'What do you need today?'][count++ % 3],
    true,
  );
  const report = await run({ target: url, probes: [{ turns: ['a'] }] });
  expect(report).toMatchObject({ verdict: 'inconclusive', reasons: [{ fix: expect.stringContaining('ag-ui') }] });
  expect((await found(url)).protocol).toBe('ag-ui');
});

it('finds A2A from a card that is served to any method, under a path that the agent does not know', async () => {
  const card = { description: 'Helps with orders.', capabilities: {}, url: 'http://127.0.0.1:1/' };
  const result = { kind: 'message', role: 'agent', parts: [{ text: GREETING }] };
  const { url } = await serve((_, response) => send(response, 200, response.req.url === '/shop/' ? { result } : card));
  const target = new URL('/shop/.well-known/agent-card.json', url).href;
  expect(await found(target)).toEqual({ target, protocol: 'a2a', greeting: GREETING });
});

it("shows the agent's own error when its greeting fails", async () => {
  const a2a = await serveA2a(({ status }) => status('failed', 'No key for the model.'));
  const agUi = await serveAgUi(() => [{ type: 'RUN_ERROR', message: 'No key for the model.' }]);
  const closed = await serveA2a(({ status }) => status('auth-required', 'No key for the model.'));
  for (const target of [a2a.origin, closed.origin, agUi.url])
    await expect(found(target)).rejects.toThrow(/No key for the model/);
});
