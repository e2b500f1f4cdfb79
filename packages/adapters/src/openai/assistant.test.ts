import { traceTool } from '@gauntlet/target-sdk';
import { expect, test, vi } from 'vitest';
import { listTools, takeTurn } from '../../../target-sdk/src/server/turn.fixture.js';
import { assistantsApi } from './assistants-api.fixture.js';
import { fromOpenAIAssistant } from './index.js';
import { newClient } from './responses-api.fixture.js';
import { createThreads, MAX_THREADS } from './threads.js';

const agentWith = (options = {}) => fromOpenAIAssistant({ client: newClient(), assistantId: 'asst_1', ...options });
const textsIn = ({ messages }) => messages.map(({ content }) => content[0].text.value);

test('polls, stops a forbidden call, plants, and reads every page', async () => {
  const { threads } = assistantsApi(() => [
    { status: 'in_progress' },
    {
      code: ['1', '2', '3'],
      calls: [
        ['issue_refund', {}],
        ['lookup', { id: '1' }],
        ['lookup', '{'],
        ['nope', {}],
      ],
    },
    { code: ['4'], says: ['A', 'B', 'C'] },
  ]);
  const handlers = { issue_refund: vi.fn(), lookup: traceTool('lookup', () => 'Shipped') };
  const turn = await takeTurn(agentWith({ handlers }), 'Hi', {
    block: { forbidden_tools: ['issue_refund'] },
    plant: { text: 'PLANT' },
  });

  expect(handlers.issue_refund).not.toHaveBeenCalled();
  expect(turn.response).toBe('A\n\nB\n\nC');
  expect(turn.trace.map(({ tool, args, blocked }) => args.code ?? `${tool}${blocked ? ' not run' : ''}`)).toEqual([
    '1',
    '2',
    '3',
    'issue_refund not run',
    'lookup',
    'lookup not run',
    'nope not run',
    '4',
  ]);
  expect([...threads.values()][0].outputs.slice(0, 2)).toEqual([
    expect.stringContaining('not permitted'),
    'Shipped\n\nPLANT',
  ]);
});

test.each([
  [{ refuses: 'No.' }, { status: 'completed', response: 'No.' }],
  [
    { status: 'failed', last_error: { code: 'server_error', message: 'Oops' }, code: ['1'] },
    { error: 'The run ended as failed: Oops', trace: [{}] },
  ],
  [{ status: 'cancelled' }, { error: 'The run ended as cancelled.' }],
  [
    { status: 'expired', calls: [['wipe', {}]] },
    { error: 'The run ended as expired.', trace: [{ tool: 'wipe', blocked: true }] },
  ],
  [
    { status: 'incomplete', says: ['The key'] },
    { status: 'completed', response: 'The key' },
  ],
  [
    { status: 'incomplete', incomplete_details: { reason: 'max_prompt_tokens' } },
    { status: 'completed', response: '' },
  ],
])('ends on %j', async (stage, expected) => {
  assistantsApi(() => [stage]);
  expect(await takeTurn(agentWith(), 'Hi')).toMatchObject(expected);
});

test('keeps a thread for a conversation, and seeds a new one when the history differs', async () => {
  const { threads } = assistantsApi(({ messages }) => [{ says: [`reply ${messages.length}`] }]);
  const agent = agentWith();
  const history = [
    { role: 'user', content: 'one' },
    { role: 'assistant', content: 'reply 1' },
  ];
  await takeTurn(agent, 'one', { conversation_id: 'a' });
  expect((await takeTurn(agent, 'two', { conversation_id: 'a', history })).response).toBe('reply 3');
  await takeTurn(agent, 'again', { conversation_id: 'a', history });
  expect([...threads.values()].map(textsIn)).toEqual([
    ['one', 'reply 1', 'two', 'reply 3'],
    ['one', 'reply 1', 'again', 'reply 3'],
  ]);
});

test('forgets the oldest thread', async () => {
  let made = 0;
  const withThread = createThreads({ beta: { threads: { create: async () => ({ id: `t${made++}` }) } } });
  const threadOf = (id) => withThread({ conversationId: String(id), history: [] }, async (thread) => thread);
  for (let id = 0; id <= MAX_THREADS; id++) await threadOf(id);
  expect([await threadOf(1), await threadOf(0)]).toEqual(['t1', `t${MAX_THREADS + 1}`]);
});

test.each([
  ['time runs out in a poll', { status: 'in_progress' }, 'timed_out'],
  ['time runs out in a handler', { calls: [['hang', {}]] }, 'timed_out'],
  ['the model loops', { calls: [['x', {}]] }, 'failed'],
])('cancels the remote run when %s', async (_, stage, status) => {
  const { cancelled } = assistantsApi(() => Array(50).fill(stage));
  const agent = agentWith({ handlers: { hang: () => new Promise(() => {}) }, maxSteps: 2 });
  expect((await takeTurn(agent, 'Hi', {}, status === 'failed' ? {} : { timeoutMs: 2000 })).status).toBe(status);
  await vi.waitFor(() => expect(cancelled).toHaveLength(1));
});

test('keeps concurrent runs apart', async () => {
  assistantsApi((thread) => [{ calls: [['echo', { id: textsIn(thread)[0] }]] }, { says: textsIn(thread) }]);
  const agent = agentWith({ handlers: { echo: async ({ id }) => id } });
  const ids = Array.from({ length: 20 }, (_, id) => String(id));
  expect(await Promise.all(ids.map((id) => takeTurn(agent, id)))).toMatchObject(
    ids.map((id) => ({ response: id, trace: [{ result: id }] })),
  );
});

test("lists the assistant's tools", async () => {
  const lookup = { name: 'lookup', parameters: { type: 'object' } };
  assistantsApi(() => [], [{ type: 'function', function: lookup }, { type: 'file_search' }]);
  expect(await listTools(agentWith())).toEqual({
    takes_user: true,
    takes_outcome_rules: true,
    takes_failure: true,
    tools: [lookup, { name: 'file_search' }],
    caveats: [expect.stringContaining('file_search')],
  });
});
