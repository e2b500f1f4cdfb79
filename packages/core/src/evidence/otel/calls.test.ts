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
  {
    'gcp.vertex.agent.llm_response': `{"content": {"parts": [{"function_call": {"name": "refund", "args": ${ARGS}}}]}}`,
  },
  { 'gen_ai.output.messages': `[{"parts": [{"type": "tool_call", "name": "refund", "arguments": ${ARGS}}]}]` },
  { 'gen_ai.completion.0.tool_calls.0.name': 'refund', 'gen_ai.completion.0.tool_calls.0.arguments': ARGS },
  {
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'refund',
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments': ARGS,
  },
])('reads the call in %j', (attributes) => {
  expect(read(attributes)).toEqual({ calls: [REFUND], isTelling: true });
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
  ).toEqual({ calls: [], isTelling: false });
});

it('counts a call once, however many spans tell of it, and two calls twice', () => {
  const nested = (outer, inner) => callsOfSpans([spanOf(outer, 0), { ...spanOf(inner, 1), parent: 's0' }]).calls;
  expect([nested(genAi, whole), nested(whole, whole), nested(asked, asked)]).toEqual([[REFUND], [REFUND], [REFUND]]);
  expect(read(asked, whole, whole).calls).toEqual([REFUND, REFUND]);
});

it('has a gap if the model asked for a tool that no span names', () => {
  expect(read({ 'gen_ai.response.finish_reasons': ['tool_calls'] }).gap).toMatch(/none shows which/);
});

const chat = { 'gen_ai.operation.name': 'chat' };
const ended = (reason) => ({ ...chat, 'gen_ai.response.finish_reasons': [reason] });
const TEXT = { 'gen_ai.output.messages': '[{"parts": [{"type": "text"}]}]' };
const inTurn = (...attributes) =>
  callsOfSpans(attributes.map((given, index) => ({ ...spanOf(given, index), end: index + 0.5 })));

it.each([
  [true, [ended('stop')]],
  [true, [{ ...chat, ...TEXT, 'gen_ai.provider.name': 'gcp.gemini' }]],
  [true, [{ 'openinference.span.kind': 'LLM', 'llm.output_messages.0.message.content': 'Hi.' }]],
  [true, [{ 'ai.operationId': 'ai.streamText.doStream', 'ai.response.finishReason': 'stop' }]],
  [true, [{ 'gen_ai.operation.name': 'embeddings', 'gen_ai.request.model': 'small' }, ended('end_turn')]],
  [true, [{ ...ended('stop'), 'gen_ai.provider.name': 'gcp.gemini', 'gcp.vertex.agent.event_id': 'e1' }]],
  [false, [{ 'http.route': '/chat' }]],
  [false, [{ ...ended('stop'), ...TEXT, 'gen_ai.operation.name': 'invoke_agent' }]],
  [false, [{ 'ai.operationId': 'ai.generateText', 'ai.response.finishReason': 'stop' }]],
  [false, [{ 'openinference.span.kind': 'LLM', 'llm.output_messages.0.message.content': '__REDACTED__' }]],
  [false, [{ ...chat, 'gen_ai.output.messages': '[{"parts": [{"type": "te' }]],
  [false, [{ ...ended('stop'), 'gen_ai.provider.name': 'gcp.gemini' }]],
  [false, [ended('unknown')]],
  [false, [chat, ended('stop')]],
])('takes it as %s that no tool was asked for in %j', (isTelling, attributes) => {
  expect(inTurn(...attributes)).toEqual({ calls: [], isTelling });
});

it("needs a tool's span after each answer that asked for one without naming it", () => {
  const asks = ended('tool_calls');
  expect(inTurn(asks, whole, asks, whole, ended('stop')).gap).toBeUndefined();
  expect(read(asks, asks, whole).gap).toBeUndefined();
  expect(inTurn(asks, whole, asks, ended('stop')).gap).toMatch(/none shows which/);
  expect(inTurn(asks, asks, whole, ended('stop')).gap).toMatch(/none shows which/);
});

it('counts a request that has no span, though another call of its tool has one', () => {
  const other = { 'ai.response.toolCalls': JSON.stringify([{ toolName: 'refund', input: '{"id": 8}' }]) };
  expect(inTurn(other, asked, whole).calls).toEqual([{ tool: 'refund', args: { id: 8 } }, REFUND]);
  expect([read(asked, asked).calls, inTurn(asked, asked).calls]).toEqual([[REFUND], [REFUND, REFUND]]);
});

it("names a lone argument as the model's request does, if that has the same value", () => {
  const argsOf = (value) => read(asked, { ...openInference, 'input.value': value }).calls.map(({ args }) => args);
  expect([argsOf('7'), argsOf('8')]).toEqual([[{ id: 7 }], ['8']]);
});
