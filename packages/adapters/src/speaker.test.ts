import { RunnableLambda } from '@langchain/core/runnables';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { generateText, stepCountIs, streamText, ToolLoopAgent, tool } from 'ai';
import { createAgent } from 'langchain';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { takeTurn } from '../../target-sdk/src/server/turn.fixture.js';
import { fromAiSdk } from './ai-sdk/index.js';
import * as aiSdk from './ai-sdk/scripted.fixture.js';
import { fromFunction } from './function/index.js';
import { fromLangChain } from './langchain/index.js';
import * as langChain from './langchain/scripted.fixture.js';
import { fromOpenAIResponses } from './openai/index.js';
import { calls, newClient, says, script } from './openai/responses-api.fixture.js';
import { newAgent, newTool } from './openai-agents/agent.fixture.js';
import { fromOpenAIAgent } from './openai-agents/index.js';

const id = { id: '1' };

/** What the agent's tool returned to ana and to ben, who speak at the same time. */
const resultsOf = (agent) =>
  Promise.all(['ana', 'ben'].map(async (user) => (await takeTurn(agent, 'Hi', { user })).trace[0]?.result));

it('tells a function', async () => {
  const agent = fromFunction((_, { user }) => user);
  expect((await takeTurn(agent, 'Hi', { user: 'ana' })).response).toBe('ana');
});

describe('the AI SDK', () => {
  const model = aiSdk.calling(aiSdk.call('who', id));
  const stopWhen = stepCountIs(2);
  const toolsWith = (use) => ({
    who: tool({ inputSchema: langChain.schema, execute: (_, options) => use(options.experimental_context) }),
  });
  const tools = toolsWith(({ user, tenant = '' }) => tenant + user);

  describe.each(
    Object.entries({
      settings: (more) => fromAiSdk({ model, tools, stopWhen, ...more }),
      ToolLoopAgent: (more) => fromAiSdk(new ToolLoopAgent({ model, tools, ...more })),
      generateText: (more) => fromAiSdk((turn) => generateText({ model, ...more, ...turn }), { tools }),
      streamText: (more) => fromAiSdk((turn) => streamText({ model, ...more, ...turn }), { tools }),
    }),
  )('%s', (_, agentOf) => {
    it.each([
      [undefined, ['ana', 'ben']],
      [{ tenant: 't/' }, ['t/ana', 't/ben']],
      [{ user: 'own' }, ['own', 'own']],
    ])('tells a tool, given the context %j', async (experimental_context, results) => {
      expect(await resultsOf(agentOf({ experimental_context }))).toEqual(results);
    });
  });

  it('does not hide a context that all runs write into', async () => {
    const remembering = toolsWith((context) => {
      context.first ??= context.user;
      return context.first;
    });
    const agent = fromAiSdk({ model, tools: remembering, experimental_context: {} });
    await takeTurn(agent, 'Hi', { user: 'cleo' });
    expect(await resultsOf(agent)).toEqual(['cleo', 'cleo']);
  });

  it('lets a function or the call options build a context from the name', async () => {
    const contextFor = (name) => ({ experimental_context: { user: name.toUpperCase() } });
    const own = fromAiSdk((turn, { user }) => generateText({ model, ...contextFor(user), ...turn }), { tools });
    const prepareCall = (call) => ({ ...call, ...contextFor(call.options.name) });
    const loop = new ToolLoopAgent({ model, tools, callOptionsSchema: z.object({ name: z.string() }), prepareCall });
    for (const agent of [own, fromAiSdk(loop, { callOptions: ({ user }) => ({ name: user }) })])
      expect(await resultsOf(agent)).toEqual(['ANA', 'BEN']);
  });
});

describe('LangChain', () => {
  const model = langChain.calling(langChain.call('who', id));
  const who = langChain.toolOf('who', (_, { configurable, context }) => context?.name ?? configurable.user);

  it.each(
    Object.entries({
      'an agent': createAgent({ model, tools: [who] }),
      'a graph': langChain.graphOf(model, new ToolNode([who])),
      'a chain': RunnableLambda.from(() => who.invoke(id)),
    }),
  )('tells the tools of %s, unless it has a user of its own', async (_, runnable) => {
    expect(await resultsOf(fromLangChain(runnable))).toEqual(['ana', 'ben']);
    const bound = runnable.withConfig({ configurable: { user: 'own' } });
    expect(await resultsOf(fromLangChain(bound))).toEqual(['own', 'own']);
  });

  it('makes the context that a schema asks for', async () => {
    const agent = createAgent({ model, tools: [who], contextSchema: z.object({ name: z.string() }) });
    const context = ({ user }) => ({ name: user.toUpperCase() });
    expect(await resultsOf(fromLangChain(agent, { context }))).toEqual(['ANA', 'BEN']);
  });
});

describe('OpenAI', () => {
  it('gives a handler a second argument only when there is a user', async () => {
    script([calls('who', id)], [says('Done')], [calls('who', id)], [says('Done')]);
    const who = vi.fn();
    const agent = fromOpenAIResponses({ client: newClient(), model: 'scripted', handlers: { who } });
    for (const user of ['ana', undefined]) await takeTurn(agent, 'Hi', { user });
    expect(who.mock.calls).toEqual([[id, { user: 'ana' }], [id]]);
  });

  class Session {
    #user = 'private';
    get user() {
      return this.#user;
    }
  }

  it.each([
    ['no context', undefined, 'ana'],
    ['a context without a user', () => ({ tenant: 't/' }), 't/ana'],
    ['a context that is built from the name', ({ user }) => ({ user: user?.toUpperCase() }), 'ANA'],
    ['an instance', () => new Session(), 'private'],
  ])("tells an agent's tools, given %s", async (_, context, result) => {
    script([calls('who', id)], [says('Done')]);
    const who = newTool('who', (_, { context: { user, tenant = '' } }) => tenant + user);
    const turn = await takeTurn(fromOpenAIAgent(newAgent({ tools: [who] }), { context }), 'Hi', { user: 'ana' });
    expect(turn.trace).toMatchObject([{ result }]);
  });
});
