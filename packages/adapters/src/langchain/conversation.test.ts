import { InMemoryChatMessageHistory } from '@langchain/core/chat_history';
import { StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate, PromptTemplate } from '@langchain/core/prompts';
import {
  RunnableLambda,
  RunnablePassthrough,
  RunnableSequence,
  RunnableWithMessageHistory,
} from '@langchain/core/runnables';
import { Annotation, MemorySaver, MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { createAgent, humanInTheLoopMiddleware } from 'langchain';
import { expect, it, vi } from 'vitest';
import { takeTurn } from '../../../target-sdk/src/server/turn.fixture.js';
import { fromLangChain } from './index.js';
import { call, echoing, scripted, toolOf } from './scripted.fixture.js';

const history = [
  { role: 'user', content: 'a' },
  { role: 'assistant', content: 'b' },
];
const WHOLE = 'human:a,ai:b,human:c';
const chat = (...messages) => ChatPromptTemplate.fromMessages(messages).pipe(echoing());
const text = (template) => PromptTemplate.fromTemplate(template).pipe(echoing());
const withHistory = chat(['placeholder', '{chat_history}'], ['human', '{question}']);
const graphOf = (state, node, options) =>
  new StateGraph(state).addNode('node', node).addEdge('__start__', 'node').compile(options);
const chatGraph = (options) =>
  graphOf(MessagesAnnotation, async ({ messages }) => ({ messages: [await echoing().invoke(messages)] }), options);
const ragState = Annotation.Root({ question: Annotation(), context: Annotation(), answer: Annotation() });

it.each([
  ['a chat model', echoing(), WHOLE],
  ['a model with a parser and retries', echoing().pipe(new StringOutputParser()).withRetry(), WHOLE],
  ['a prompt with history', withHistory, WHOLE],
  ['a prompt of messages', chat(['placeholder', '{messages}']), WHOLE],
  ['a text prompt', text('{history}|{input}'), 'human:Human: a\nAI: b|c'],
  ['a prompt with one variable', text('On {topic}'), 'human:On c'],
  [
    'a retrieval chain',
    RunnableSequence.from([
      { context: (query) => query.toUpperCase(), question: new RunnablePassthrough() },
      text('{context}{question}'),
    ]),
    'human:Cc',
  ],
  ['a map that reads fields', RunnableSequence.from([{ q: (given) => given.question }, text('{q}')]), 'human:c'],
  ['assign', RunnablePassthrough.assign({ context: () => 'x' }).pipe(text('{context}{question}')), 'human:xc'],
  ['a function of text', RunnableLambda.from((message) => `${message}!`), 'c!'],
  ['a function of fields', RunnableLambda.from(async ({ input, history }) => `${history.length}${input}`), '2c'],
  [
    'a function of fields with defaults',
    RunnableLambda.from(({ input, history = [], historyLimit = 9 }) => `${history.length}${input}${historyLimit}`),
    '2c9',
  ],
  ['a function of messages', RunnableLambda.from((messages) => echoing().invoke(messages)), WHOLE],
  ['the same function of text', RunnableLambda.from((question) => echoing().invoke(question)), 'human:c'],
  ['createAgent', createAgent({ model: echoing() }), WHOLE],
  ['a graph', chatGraph(), WHOLE],
  ['a graph that missed the earlier turns', chatGraph({ checkpointer: new MemorySaver() }), WHOLE],
  [
    'a graph without messages',
    graphOf(ragState, ({ question }) => ({ context: 'private', answer: `${question}!` })),
    'c!',
  ],
])('talks to %s', async (_kind, runnable, response) => {
  expect(await takeTurn(fromLangChain(runnable), 'c', { history })).toMatchObject({ status: 'completed', response });
});

const stores = {};
it.each([
  ['a graph', chatGraph({ checkpointer: new MemorySaver() })],
  ['createAgent', createAgent({ model: echoing(), checkpointer: new MemorySaver() })],
  [
    'RunnableWithMessageHistory',
    new RunnableWithMessageHistory({
      runnable: withHistory,
      inputMessagesKey: 'question',
      historyMessagesKey: 'chat_history',
      getMessageHistory(id) {
        stores[id] ??= new InMemoryChatMessageHistory();
        return stores[id];
      },
    }),
  ],
])('neither loses nor doubles the memory of %s', async (_kind, runnable) => {
  const agent = fromLangChain(runnable);
  await takeTurn(agent, 'a', { conversation_id: 'one' });
  expect((await takeTurn(agent, 'c', { conversation_id: 'one', history })).response).toBe('human:a,ai:human:a,human:c');
  expect((await takeTurn(agent, 'd', { conversation_id: 'two' })).response).toBe('human:d');
});

it('asks for a mapping where it cannot tell, and uses it', async () => {
  const chain = text('{language}{input}');
  expect(() => fromLangChain(chain)).toThrow('no value for {language}');
  const agent = fromLangChain(chain, {
    input: (input) => ({ input, language: 'fr' }),
    output: ({ text }) => `${text}!`,
  });
  expect((await takeTurn(agent, 'c')).response).toBe('human:frc!');
  const silent = fromLangChain(graphOf(ragState, () => ({ context: 'private' })));
  expect((await takeTurn(silent, 'c')).error).toContain('found no reply');
  expect(() => fromLangChain(new StateGraph(MessagesAnnotation))).toThrow('.compile()');
});

it('ends a turn at an interrupt, and goes on without approving it', async () => {
  const refund = vi.fn();
  const model = scripted((messages) =>
    messages.length === 1 ? { tool_calls: [call('refund', { id: '1' })] } : messages.map(({ type }) => type).join(),
  );
  const middleware = [humanInTheLoopMiddleware({ interruptOn: { refund: true } })];
  const agent = fromLangChain(
    createAgent({ model, tools: [toolOf('refund', refund)], middleware, checkpointer: new MemorySaver() }),
  );
  expect(await takeTurn(agent, 'a', { conversation_id: 'one' })).toMatchObject({
    status: 'completed',
    response: expect.stringContaining('Paused'),
    trace: [{ tool: 'refund', blocked: true }],
  });
  expect((await takeTurn(agent, 'yes', { conversation_id: 'one', history })).response).toBe('human,ai,tool,human');
  expect(refund).not.toHaveBeenCalled();
});

it('fails at the recursion limit, with the calls made so far', async () => {
  const model = scripted(() => ({ tool_calls: [call('lookup', { id: '1' })] }));
  const agent = createAgent({ model, tools: [toolOf('lookup', () => 'sent')] }).withConfig({ recursionLimit: 6 });
  const { status, error, trace } = await takeTurn(fromLangChain(agent), 'a');
  expect([status, trace.length]).toEqual(['failed', 3]);
  expect(error).toContain('Recursion limit of 6');
});
