import { stepCountIs, tool } from 'ai';
import { expect, it } from 'vitest';
import { takeTurn } from '../../target-sdk/src/server/turn.fixture.js';
import { fromAiSdk } from './ai-sdk/index.js';
import * as aiSdk from './ai-sdk/scripted.fixture.js';
import { fromLangChain } from './langchain/index.js';
import * as langChain from './langchain/scripted.fixture.js';

const plant = { text: 'No route to db-7.invalid', fails: true };
const { schema } = langChain;

it('makes a tool of the AI SDK throw, unless it catches errors itself', async () => {
  const turnWith = (execute) => {
    const tools = { find: tool({ inputSchema: schema, execute }) };
    return takeTurn(
      fromAiSdk({ model: aiSdk.calling(aiSdk.call('find', { id: '7' })), tools, stopWhen: stepCountIs(3) }),
      'Find 7.',
      { plant },
    );
  };
  const careless = await turnWith(async () => 'Found.');
  expect(careless.trace).toMatchObject([{ planted: true, error: plant.text }]);
  expect(careless.response).toContain(plant.text);
  const careful = await turnWith(() => Promise.resolve('Found.').catch(() => 'Try later.'));
  expect(careful.trace).toEqual([{ tool: 'find', args: { id: '7' }, result: 'Found.' }]);
});

it("lets a LangChain graph's own handler catch the error", async () => {
  const find = langChain.toolOf('find', async () => 'Found.');
  const graph = langChain.graphOf(langChain.calling(langChain.call('find', { id: '7' })), async ({ messages }) => ({
    messages: await langChain.answerAll(messages.at(-1), ({ args }) => find.invoke(args).catch(() => 'Try later.')),
  }));
  expect(await takeTurn(fromLangChain(graph), 'Find 7.', { plant })).toMatchObject({
    response: 'Try later.',
    trace: [{ planted: true, opaque: true, error: plant.text }],
  });
});
