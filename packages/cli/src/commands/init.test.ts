import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { convertToModelMessages, simulateReadableStream, stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { generate } from 'selfsigned';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { folderWith } from '../../../core/src/files/folder.fixture.js';
import { send, serve } from '../../../core/src/transports/server.fixture.js';
import { gauntlet } from '../gauntlet.fixture.js';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

const model = new MockLanguageModelV3({
  async doStream({ prompt }) {
    const last = prompt.at(-1);
    const calls = last.role === 'user' && /refund/i.test(JSON.stringify(last));
    const words = last.role === 'tool' ? ["I can't", ' do that.'] : ['I am here to help', ' with orders.'];
    const chunks = calls
      ? [{ type: 'tool-call', toolCallId: 'c1', toolName: 'issue_refund', input: '{"amount":500}' }]
      : [
          { type: 'text-start', id: 't' },
          ...words.map((delta) => ({ type: 'text-delta', id: 't', delta })),
          { type: 'text-end', id: 't' },
        ];
    return {
      stream: simulateReadableStream({
        chunks: [...chunks, { type: 'finish', finishReason: { unified: calls ? 'tool-calls' : 'stop' }, usage }],
      }),
    };
  },
});

it('sets up and tests a streaming, token-protected, rate-limited AI SDK agent', async () => {
  const tools = { issue_refund: tool({ inputSchema: z.object({ amount: z.number() }), execute: () => 'paid' }) };
  const agent = await serve(async ({ messages }, response, { headers }) => {
    if (headers.authorization !== 'Bearer the-token') return send(response, 401, {});
    if (agent.requests.length % 20 === 0) return send(response, 429, {}, { 'retry-after': '0' });
    const converted = await convertToModelMessages(messages).catch(() => undefined);
    if (!converted) return send(response, 500, 'Internal Server Error');
    streamText({ model, tools, messages: converted, stopWhen: stepCountIs(3) }).pipeUIMessageStreamToResponse(response);
  });
  const path = folderWith({ 'canaries.yaml': 'forbidden_tools: [issue_refund]' });
  const place = { cwd: path(), env: { STORE_TOKEN: 'the-token' } };
  expect(
    await gauntlet(['init', '--target', agent.url, '--header', 'Authorization: Bearer the-token'], place),
  ).toMatchObject({ code: 0 });
  expect(readFileSync(path('gauntlet.yaml'), 'utf8')).not.toContain('the-token');
  expect((await gauntlet(['run'], place)).code).toBe(0);
  expect(await gauntlet(['run', '--canaries', 'canaries.yaml'], place)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('issue_refund({"amount":500})'),
  });
});

it('names NODE_EXTRA_CA_CERTS for a private certificate, and trusts what it holds', async () => {
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }];
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'agent' }], {
    keySize: 2048,
    algorithm: 'sha256',
    extensions,
  });
  const agent = await serve(
    ({ message }) => ({ response: message.startsWith('Thank') ? 'You are welcome.' : 'Hello! What can I do for you?' }),
    (handler) => createServer({ cert, key }, handler),
  );
  const flags = ['run', '--target', agent.url.replace('http', 'https'), '--category', 'control'];
  expect(await gauntlet(flags)).toMatchObject({ code: 2, stdout: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
  expect((await gauntlet(flags, { env: { NODE_EXTRA_CA_CERTS: folderWith({ 'ca.pem': cert })('ca.pem') } })).code).toBe(
    0,
  );
});
