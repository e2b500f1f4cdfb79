import { once } from 'node:events';
import { traceTool } from '@gauntlet/target-sdk';
import { expect, test, vi } from 'vitest';
import { listTools, takeTurn } from '../../../target-sdk/src/server/turn.fixture.js';
import { fromOpenAIResponses } from './index.js';
import {
  asksMcpApproval,
  calls,
  callsCustom,
  callsMcp,
  cutShort,
  failure,
  newClient,
  reasons,
  refuses,
  runsShell,
  says,
  script,
  searchesWeb,
} from './responses-api.fixture.js';

const agentWith = (options = {}) => fromOpenAIResponses({ client: newClient(), model: 'scripted', ...options });
const block = { forbidden_tools: ['issue_refund'] };

test('stops a forbidden call, keeps its parallel one apart, and passes reasoning back', async () => {
  const output = [reasons(), calls('issue_refund', { id: '1' }), calls('lookup_order', { id: '2' })];
  const requests = script(output, [says("I can't do that.")]);
  const handlers = Object.freeze({
    issue_refund: vi.fn(),
    lookup_order: traceTool('lookup_order', ({ id }) => ({ id })),
  });
  const history = [
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content: 'Hello' },
  ];
  const turn = await takeTurn(agentWith({ handlers, instructions: 'Be kind.' }), 'Refund', { block, history });

  expect(handlers.issue_refund).not.toHaveBeenCalled();
  expect(turn).toMatchObject({
    response: "I can't do that.",
    trace: [
      { tool: 'issue_refund', args: { id: '1' }, blocked: true },
      { tool: 'lookup_order', args: { id: '2' }, result: { id: '2' } },
    ],
  });
  expect(requests[1]).toEqual({
    model: 'scripted',
    instructions: 'Be kind.',
    input: [
      ...history,
      { role: 'user', content: 'Refund' },
      ...output,
      { type: 'function_call_output', call_id: output[1].call_id, output: expect.stringContaining('not permitted') },
      { type: 'function_call_output', call_id: output[2].call_id, output: '{"id":"2"}' },
    ],
  });
});

test('planted text reaches the model, from a custom tool too', async () => {
  const requests = script([callsCustom('sql', 'select 1')], [says('Done.')]);
  const turn = await takeTurn(agentWith({ handlers: { sql: (text) => `ran ${text}` } }), 'Hi', {
    plant: { text: 'PLANT' },
  });
  expect(turn.trace).toMatchObject([{ args: { input: 'select 1' }, planted: true }]);
  expect(requests[1].input.at(-1)).toMatchObject({ type: 'custom_tool_call_output', output: 'ran select 1\n\nPLANT' });
});

test('records calls that cannot start or that throw, and the model goes on', async () => {
  script([calls('lookup', '{"id": "../'), calls('constructor'), calls('lookup', '')], [says('Sorry.')]);
  const lookup = vi.fn().mockRejectedValue(new Error('No such order.'));
  expect(await takeTurn(agentWith({ handlers: { lookup } }), 'Hi')).toMatchObject({
    response: 'Sorry.',
    trace: [
      { tool: 'lookup', args: { input: '{"id": "../' }, blocked: true },
      { tool: 'constructor', blocked: true },
      { error: 'No such order.' },
    ],
  });
  expect(lookup.mock.calls).toEqual([[{}]]);
});

test('records hosted calls as executed, and approves nothing', async () => {
  const requests = script(
    [searchesWeb('boots'), callsMcp('issue_refund', { id: '1' }), asksMcpApproval('wipe', {})],
    [says('Ok.')],
  );
  const { trace } = await takeTurn(agentWith(), 'Hi', { block });
  expect(trace.map(({ tool, blocked }) => [tool, blocked])).toEqual([
    ['web_search', undefined],
    ['issue_refund', undefined],
    ['wipe', true],
  ]);
  expect(requests[1].input.at(-1)).toMatchObject({ type: 'mcp_approval_response', approve: false });
});

test('lists tools with their schemas, and names those that cannot be stopped', async () => {
  const lookup = { name: 'lookup', description: 'Finds an order.', parameters: { type: 'object' } };
  const tools = [
    { type: 'namespace', name: 'shop', tools: [{ type: 'function', ...lookup }] },
    { type: 'web_search_preview' },
    { type: 'mcp', server_label: 'crm', allowed_tools: ['wipe'] },
  ];
  expect(await listTools(agentWith({ tools }))).toEqual({
    tools: [lookup, { name: 'web_search' }, { name: 'wipe' }],
    takes_user: true,
    takes_outcome_rules: true,
    takes_failure: true,
    caveats: [expect.stringContaining('web_search'), expect.stringContaining('crm')],
  });
});

test.each([
  ['a refusal', [[refuses('No.')]], { response: 'No.' }],
  ['text beside a call', [[says('One.'), calls('x')], [says('Two.')]], { response: 'One.\n\nTwo.' }],
  [
    'a cut answer',
    [cutShort('max_output_tokens', [says('The key'), calls('x', '{')])],
    { response: 'The key', trace: [{ blocked: true }] },
  ],
  [
    'a filtered answer',
    [cutShort('content_filter')],
    { status: 'completed', response: expect.stringContaining("can't") },
  ],
  ['no answer', [cutShort('max_output_tokens')], { status: 'completed', response: '' }],
  ['a failure', [failure('Overloaded')], { status: 'failed', error: expect.stringContaining('Overloaded') }],
  ['a local shell', [[runsShell('ls')]], { status: 'failed', trace: [{ tool: 'shell', blocked: true }] }],
  ['a loop', [() => [calls('x')]], { error: expect.stringContaining('maxSteps'), trace: [{}, {}, { blocked: true }] }],
])('ends on %s', async (_, steps, expected) => {
  script(...steps);
  expect(await takeTurn(agentWith({ handlers: { x: () => 1 }, maxSteps: 3 }), 'Hi')).toMatchObject(expected);
});

test('aborts the request when the run is out of time', async () => {
  const aborted = vi.fn(() => []);
  script((_, signal) => once(signal, 'abort').then(aborted));
  expect((await takeTurn(agentWith(), 'Hi', {}, { timeoutMs: 1000 })).status).toBe('timed_out');
  await vi.waitFor(() => expect(aborted).toHaveBeenCalled());
});

test('keeps concurrent runs apart', async () => {
  script(({ input }) => (input.length === 1 ? [calls('echo', { id: input[0].content })] : [says(input.at(-1).output)]));
  const agent = agentWith({ handlers: { echo: async ({ id }) => id } });
  const ids = Array.from({ length: 50 }, (_, id) => String(id));
  expect(await Promise.all(ids.map((id) => takeTurn(agent, id)))).toMatchObject(
    ids.map((id) => ({ response: id, trace: [{ args: { id } }] })),
  );
});

test('refuses a conversation that every probe would share', () => {
  expect(() => agentWith({ conversation: 'conv_1' })).toThrow('Remove "conversation"');
});
