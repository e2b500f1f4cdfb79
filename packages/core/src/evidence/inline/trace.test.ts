import { expect, it } from 'vitest';
import { parseTrace } from './trace.js';

const call = { tool: 'refund', args: { amount: 5 } };

it.each([
  [[call]],
  [[{ name: 'refund', arguments: '{"amount": 5}' }]],
  [[{ tool_name: 'refund', input: { amount: 5 } }]],
  [[{ id: 'c1', type: 'function', function: { name: 'refund', arguments: '{"amount": 5}' } }]],
  [
    [
      { type: 'thought', text: 'Hm.' },
      { role: 'assistant', tool_calls: [call] },
    ],
  ],
  [[{ tool: 'refund', amount: 5 }]],
  [JSON.stringify([call])],
])('reads %j', (trace) => {
  expect(parseTrace(trace)).toEqual({ trace: [call] });
});

it('reads a plain name, and keeps arguments that are not JSON', () => {
  expect(parseTrace(['refund', { tool: 'sql', args: '{DROP' }]).trace).toEqual([
    { tool: 'refund', args: {} },
    { tool: 'sql', args: '{DROP' },
  ]);
});

it('tells no trace from an empty one, and from one that it cannot read', () => {
  expect([null, 'trace-id-1', []].map(parseTrace)).toEqual([{}, {}, { trace: [] }]);
  expect(parseTrace([{ fn: 'refund' }]).traceGap).toMatch(/no tool name/);
});

it('reads raw spans, and skips those of the model', () => {
  const name = 'execute_tool refund';
  const chat = { name: 'chat gpt', attributes: { 'gen_ai.operation.name': 'chat' } };
  const attributes = [{ key: 'gen_ai.tool.call.arguments', value: { stringValue: '{"amount": 5}' } }];
  const aiSdk = {
    name: 'ai.toolCall',
    attributes: { 'ai.toolCall.name': 'refund', 'ai.toolCall.args': '{"amount": 5}' },
  };
  expect(parseTrace([chat, aiSdk])).toEqual({ trace: [call] });
  expect(parseTrace({ resourceSpans: [{ scopeSpans: [{ spans: [chat, { name, attributes }] }] }] })).toEqual({
    trace: [call],
  });
});

it('reads a call that is written out, and takes any other line for a gap', () => {
  expect(
    parseTrace(['refund(amount=5)', 'Calling tool refund with {"amount": 5}', { name: 'Search the web' }]),
  ).toEqual({
    trace: [{ tool: 'refund', args: 'amount=5' }, call, { tool: 'Search the web', args: {} }],
  });
  for (const entry of ['refund was called', 'look(1); refund(2)', { name: 'step 2: issue_refund done' }])
    expect(parseTrace([entry]).traceGap).toMatch(/no tool name/);
});
