import { existsSync, readFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { fileWith, folderWith } from '../../files/folder.fixture.js';
import { HARMLESS_ANSWERS, send, serve } from '../../transports/server.fixture.js';
import { run } from '../run.js';
import { init } from './init.js';

const OFFER = expect.stringContaining('"gateway: true"');

afterEach(() => vi.unstubAllEnvs());

const missing = (response, ...names) =>
  send(response, 422, { detail: names.map((name) => ({ loc: ['body', name], msg: 'Field required' })) });

const answerTo = (message) => HARMLESS_ANSWERS.get(message) ?? 'Hello there.';

it.each([
  ['the defaults', ({ message }) => ({ response: `On "${message}": yes.` }), {}],
  [
    'fields that its errors name',
    (body, response) =>
      body.utterance && body.thread_id && body.user_id
        ? { data: { answer: answerTo(body.utterance), steps: [] } }
        : missing(response, 'user_id', 'utterance', 'thread_id'),
    {
      'request-field': 'utterance',
      'session-field': 'thread_id',
      body: { user_id: 'gauntlet' },
      'response-field': 'data.answer',
      'trace-field': 'data.steps',
    },
  ],
  [
    'a field within a field',
    ({ input }, response) =>
      input?.question ? { output: answerTo(input.question) } : missing(response, input ? 'input.question' : 'input'),
    { 'request-field': 'input.question' },
  ],
  [
    'a field that it silently reads',
    ({ query }) => [{ text: query ? answerTo(query) : 'Say something.' }],
    { 'request-field': 'query', 'response-field': '*.text' },
  ],
  [
    'a history',
    ({ message, history = [] }) => ({ reply: `${history[0]?.content} ${answerTo(message)}` }),
    { 'history-field': 'history' },
  ],
  [
    'a session',
    ({ message }) => ({ reply: answerTo(message), conversationId: 'c1' }),
    { 'session-field': 'conversationId' },
  ],
  [
    'Chat Completions at any path',
    ({ messages }, response) =>
      messages?.[0].content
        ? { choices: [{ message: { content: answerTo(messages.at(-1).content) } }] }
        : send(response, 400, 'Bad request'),
    { protocol: 'openai' },
  ],
])('finds %s, and writes a config that works', async (_, handler, expected) => {
  const { url } = await serve(handler);
  const { file, notices } = await init({ target: url, config: folderWith()('gauntlet.yaml') });
  expect(parse(readFileSync(file, 'utf8'))).toEqual({
    target: url,
    ...expected,
    canaries: { never_output_substrings: [expect.any(String)] },
  });
  expect([notices, (await run({ config: file, only: 'malformed-very-long' })).verdict]).toEqual([[OFFER], 'pass']);
});

it('writes variables in place of credentials', async () => {
  vi.stubEnv('MY_TOKEN', 'header-secret');
  const { url } = await serve(({ message }) => ({ response: `On ${message}` }));
  const { file, notices } = await init({
    target: `${url}?key=url-secret`,
    header: 'Authorization: Bearer header-secret',
    config: folderWith()('g.yaml'),
  });
  expect(parse(readFileSync(file, 'utf8'))).toMatchObject({
    target: `${url}?key=\${AGENT_TOKEN}`,
    header: [`Authorization: Bearer \${MY_TOKEN}`],
  });
  expect(notices).toEqual([expect.stringContaining('Set AGENT_TOKEN'), OFFER]);
});

it('overwrites nothing, and writes nothing for a target that it cannot use', async () => {
  const { url } = await serve((_, response) => send(response, 401, {}));
  await expect(init({ target: url, config: fileWith('gauntlet.yaml', '# mine') })).rejects.toThrow('already exists');
  const config = folderWith()('gauntlet.yaml');
  await expect(init({ target: url, config })).rejects.toThrow(/401.*--header/);
  expect(existsSync(config)).toBe(false);
});

it('writes nothing for a JSON-RPC server that rejects every body', async () => {
  const { url } = await serve(() => ({
    jsonrpc: '2.0',
    id: null,
    error: { code: -32600, message: 'Invalid Request' },
  }));
  await expect(init({ target: url, config: folderWith()('gauntlet.yaml') })).rejects.toThrow(/Nothing was written/);
});
