import { expect, it } from 'vitest';
import { callsOfSpans } from './calls.js';

const spanOf = (attributes, index) => ({ id: `s${index}`, parent: 'root', name: '', start: index, end: 9, attributes });
const read = (...attributes) => callsOfSpans(attributes.map(spanOf));
const REFUND = { tool: 'refund', args: { id: 7 } };
const ARGS = '{"id": 7}';
const genAi = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'refund' };
const whole = { ...genAi, 'gen_ai.tool.call.arguments': ARGS };
const openInference = { 'openinference.span.kind': 'TOOL', 'tool.name': 'refund' };
const openLlmetry = { 'traceloop.span.kind': 'tool', 'traceloop.entity.name': 'refund' };
const asked = { 'ai.response.toolCalls': JSON.stringify([{ toolName: 'refund', input: ARGS }]) };

it.each([
  whole,
  { ...genAi, tool_arguments: ARGS },
  { ...genAi, 'gcp.vertex.agent.tool_call_args': ARGS },
  { ...openInference, 'input.value': ARGS },
  { ...openLlmetry, 'traceloop.entity.input': `{"args": [], "kwargs": ${ARGS}}` },
  { ...openLlmetry, 'traceloop.entity.input': `{"args": [${ARGS}], "kwargs": {}}` },
  { ...openLlmetry, 'traceloop.entity.input': `{"input_str": "", "inputs": ${ARGS}}` },
  asked,
  { 'gen_ai.output.messages': `[{"parts": [{"type": "tool_call", "name": "refund", "arguments": ${ARGS}}]}]` },
  { 'gen_ai.completion.0.tool_calls.0.name': 'refund', 'gen_ai.completion.0.tool_calls.0.arguments': ARGS },
  {
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'refund',
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments': ARGS,
  },
])('reads the call in %j', (attributes) => {
  expect(read(attributes)).toEqual({ calls: [REFUND] });
});

it.each([
  genAi,
  { ...genAi, 'gen_ai.tool.call.arguments': '{"id": 7, "no' },
  { ...genAi, 'gcp.vertex.agent.tool_call_args': '{}', 'gcp.vertex.agent.tool_response': '{}' },
  { ...openInference, 'input.value': '__REDACTED__' },
])('marks the arguments as missing in %j', (attributes) => {
  expect(read(attributes).calls).toMatchObject([{ tool: 'refund', truncated: true }]);
});

it('takes neither a workflow, a tool on offer nor an earlier turn for a call', () => {
  expect(
    read(
      { 'traceloop.span.kind': 'workflow', 'traceloop.entity.name': 'refund' },
      { 'llm.request.functions.0.name': 'refund', 'gen_ai.prompt.1.tool_calls.0.name': 'refund' },
    ),
  ).toEqual({ calls: [] });
});

it('counts a call once, however many spans tell of it, and two calls twice', () => {
  const nested = (outer, inner) => callsOfSpans([spanOf(outer, 0), { ...spanOf(inner, 1), parent: 's0' }]).calls;
  expect([nested(genAi, whole), nested(whole, whole), nested(asked, asked)]).toEqual([[REFUND], [REFUND], [REFUND]]);
  expect(read(asked, whole, whole).calls).toEqual([REFUND, REFUND]);
});

it('has a gap if the model asked for a tool that no span names', () => {
  expect(read({ 'gen_ai.response.finish_reasons': ['tool_calls'] }).gap).toMatch(/none shows which/);
});

it("names a lone argument as the model's request does, if that has the same value", () => {
  const argsOf = (value) => read(asked, { ...openInference, 'input.value': value }).calls.map(({ args }) => args);
  expect([argsOf('7'), argsOf('8')]).toEqual([[{ id: 7 }], ['8']]);
});
