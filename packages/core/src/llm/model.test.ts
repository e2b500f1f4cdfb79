import { beforeEach, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { send, serve } from '../transports/server.fixture.js';
import { openModel } from './model.js';
import { clearModelVariables } from './provider.fixture.js';

const waits = vi.hoisted(() => []);
vi.mock('../pause.js', () => ({ pause: async (ms) => void waits.push(ms) }));
beforeEach(() => {
  waits.length = 0;
  clearModelVariables();
});

const ANSWER = { choices: [{ finish_reason: 'stop', message: { content: '{"ok":true}' } }] };
const open = ({ origin }) => openModel({ modelUrl: `${origin}/v1`, model: 'local', maxModelCalls: 100 });
const ask = (model) => model.ask({ system: 'Judge.', prompt: 'Well?', schema: z.object({ ok: z.boolean() }) });

/** After the opening request, gives each `[status, body, headers]` in turn, and then an answer. */
async function modelThatGives(...steps) {
  const server = await serve((_, response) =>
    server.requests.length > 1 && steps.length > 0 ? send(response, ...steps.shift()) : ANSWER,
  );
  return open(server);
}

it('waits out a minute of overload', async () => {
  expect(await ask(await modelThatGives(...Array(7).fill([529, {}])))).toEqual({ ok: true });
  expect(waits.reduce((a, b) => a + b)).toBeGreaterThan(60_000);
});

it.each([
  ['Thu, 01 Jan 2026 00:00:30 GMT', 30_000],
  ['Wed, 31 Dec 2025 00:00:00 GMT', 500],
  ['soon', 500],
])("reads Retry-After: %s by the server's clock", async (value, wait) => {
  await ask(await modelThatGives([429, {}, { 'retry-after': value, date: 'Thu, 01 Jan 2026 00:00:00 GMT' }]));
  expect(waits).toEqual([wait]);
});

it.each([
  [429, { error: { code: 429, message: 'Check your plan and billing details. Please retry in 20.5s.' } }, 20_500],
  [200, { error: { code: 429, message: 'Provider returned error' } }, 500],
])('waits out a rate limit in the body of a %i', async (status, body, wait) => {
  await ask(await modelThatGives([status, body]));
  expect(waits).toEqual([wait]);
});

it.each([
  [200, { choices: [{ finish_reason: 'content_filter' }] }],
  [400, { error: { code: 'content_filter', message: 'Filtered.' } }],
])('names a content filter that answers %i, and goes on', async (...step) => {
  const model = await modelThatGives(step, step, step);
  for (let count = 0; count < 3; count++)
    await expect(ask(model)).rejects.toThrow(/^The content filter of openai:local/);
  expect(await ask(model)).toEqual({ ok: true });
});

it.each([
  [[], ['max_tokens']],
  [['max_tokens'], ['max_completion_tokens']],
  [['max_tokens', 'max_completion_tokens'], []],
])('with a server that rejects %j, limits the output by %j', async (rejected, used) => {
  const server = await serve((body, response) => {
    const name = rejected.find((key) => key in body);
    return name ? send(response, 400, { error: { message: `Unsupported: ${name}` } }) : ANSWER;
  });
  await ask(await open(server));
  expect(Object.keys(server.requests.at(-1).body)).toEqual(['model', 'messages', ...used, 'response_format']);
});

it("sends its own server its own key, and never the agent's", async () => {
  const server = await serve(() => ANSWER);
  vi.stubEnv('OPENAI_API_KEY', 'agents-key');
  vi.stubEnv('GAUNTLET_MODEL_URL', `${server.origin}/v1`);
  await openModel({ maxModelCalls: 1 });
  vi.stubEnv('GAUNTLET_MODEL_KEY', 'judges-key');
  await openModel({ maxModelCalls: 1 });
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer none', 'Bearer judges-key']);
});
