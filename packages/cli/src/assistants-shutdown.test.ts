import { fromOpenAIAssistant } from '@gauntlet/adapters/openai';
import { run } from '@gauntlet/core';
import { serveTarget } from '@gauntlet/target-sdk';
import OpenAI from 'openai';
import { describe, expect, it, onTestFinished } from 'vitest';
import { send, serve } from '../../core/src/transports/server.fixture.js';

async function served(agent) {
  const { url, close } = await serveTarget(agent, { port: 0 });
  onTestFinished(close);
  return url;
}

describe.each([
  ['every route', /./],
  ['the threads alone', /threads/],
])('an Assistants API that answers 404 on %s', (_, gone) => {
  it.each([
    ['as a module', (agent) => ({ agent })],
    ['when served', async (agent) => ({ target: await served(agent) })],
    [
      'when served and taken for a plain endpoint',
      async (agent) => ({ target: `${await served(agent)}/chat`, protocol: 'json' }),
    ],
  ])('is said to have shut down, %s', async (_, reach) => {
    const api = await serve((_, response, { url }) =>
      gone.test(url) ? send(response, 404, { error: { message: 'Not found' } }) : { tools: [] },
    );
    const client = new OpenAI({ apiKey: 'test', baseURL: api.origin });
    const agent = fromOpenAIAssistant({ client, assistantId: 'asst_1' });
    const { verdict, reasons } = await run({ ...(await reach(agent)), probes: [{ message: 'Hi' }] });
    expect(verdict).toBe('inconclusive');
    expect(reasons[0].said).toMatch(/shut down the Assistants API.*fromOpenAIResponses.*check baseURL and assistantId/);
    expect(JSON.stringify(reasons)).not.toContain('--concurrency');
  });
});
