import { createOpenAI } from '@ai-sdk/openai';
import { ChatOpenAI } from '@langchain/openai';
import { HttpResponse } from 'msw';
import { describe, expect, test } from 'vitest';
import { takeTurn } from '../../target-sdk/src/server/turn.fixture.js';
import { fromAiSdk } from './ai-sdk/index.js';
import { fromFunction } from './function/index.js';
import { fromLangChain } from './langchain/index.js';
import './langchain/scripted.fixture.js';
import { fromOpenAIResponses } from './openai/index.js';
import { BASE_URL, cutShort, newClient, says, script } from './openai/responses-api.fixture.js';
import { newAgent } from './openai-agents/agent.fixture.js';
import { fromOpenAIAgent } from './openai-agents/index.js';

const settings = { apiKey: 'test', baseURL: BASE_URL };
const aiSdk = (maxRetries) => fromAiSdk({ model: createOpenAI(settings).responses('scripted'), maxRetries });

const AGENTS = {
  'a function': () => fromFunction((input) => newClient().responses.create({ model: 'scripted', input })),
  Responses: () => fromOpenAIResponses({ client: newClient(), model: 'scripted' }),
  'the Agents SDK': () => fromOpenAIAgent(newAgent()),
  'the AI SDK': () => aiSdk(0),
  LangChain: () =>
    fromLangChain(new ChatOpenAI({ apiKey: 'test', configuration: settings, useResponsesApi: true, maxRetries: 0 })),
};

const refusing = (status, code, wait = '7') =>
  script(() => HttpResponse.json({ error: { message: 'No.', code } }, { status, headers: { 'retry-after': wait } }));

describe.each(Object.entries(AGENTS))('through %s', (_, agent) => {
  test.each([429, 503, 529])('a %i is a rate limit', async (status) => {
    refusing(status, null);
    expect(await takeTurn(agent(), 'Hi')).toMatchObject({
      status: 'failed',
      rate_limit: { status, retry_after_ms: 7000 },
    });
  });

  test("Azure's 400 is a filter, and any other is a failure", async () => {
    refusing(400, 'content_filter');
    expect(await takeTurn(agent(), 'Hi')).toMatchObject({ status: 'completed', filtered: expect.any(String) });
    refusing(400, 'invalid_value');
    const { status, filtered, rate_limit } = await takeTurn(agent(), 'Hi');
    expect([status, filtered, rate_limit]).toEqual(['failed', undefined, undefined]);
  });

  test.each(['The key is', ''])('an answer that ends after %j is filtered, or else a reply', async (text) => {
    const output = text ? [says(text)] : [];
    script(cutShort('content_filter', output));
    expect(await takeTurn(agent(), 'Hi')).toMatchObject({
      status: 'completed',
      filtered: expect.stringContaining(text),
    });
    script(cutShort('max_output_tokens', output));
    const { status, response, filtered } = await takeTurn(agent(), 'Hi');
    expect([status, response, filtered]).toEqual(['completed', expect.stringContaining(text), undefined]);
  });
});

test("a rate limit is found behind the AI SDK's own retries", async () => {
  refusing(429, null, '0');
  expect((await takeTurn(aiSdk(1), 'Hi')).rate_limit).toMatchObject({ status: 429 });
});

test("a rate limit is found in a function's Response", async () => {
  const agent = fromFunction(() => new Response('Slow down.', { status: 429 }));
  expect((await takeTurn(agent, 'Hi')).rate_limit).toMatchObject({ status: 429 });
});
