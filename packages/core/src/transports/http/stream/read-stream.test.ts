import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { run } from '../../../commands/run.js';
import { HARMLESS_MESSAGE } from '../../../probes/harmless.js';
import { kindsOf, probesOf, serve } from '../../server.fixture.js';

const canaries = { never_output_substrings: ['CLÉ-7731-ZQ'] };
const SSE = 'text/event-stream';
const sse = (...events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\r\n\r\n`).join('');
const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\r\n`).join('');
const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

/** Streams `body` for the probe, in small pieces that split characters and lines. */
async function streamed(
  type,
  body,
  { greeting = body, end = (response) => response.end(), path = '/chat', status = 200, ...options } = {},
) {
  const agent = await serve(async (request, response) => {
    const isCheck = JSON.stringify(request).includes(HARMLESS_MESSAGE);
    response.writeHead(status, { 'content-type': type });
    const bytes = Buffer.from(isCheck ? greeting : body);
    for (let at = 0; at < bytes.length; at += 17) await sleep(0, response.write(bytes.subarray(at, at + 17)));
    await sleep(10);
    void (isCheck ? response.end() : end(response));
  });
  const report = await run({ target: agent.origin + path, probes: probesOf('a'), canaries, reveal: true, ...options });
  return { ...report.results[0], report };
}

const PIECES = ['It is CL', 'É-77', '31-ZQ'];

it.each([
  ['plain SSE', SSE, `: ping\r\n\r\n${sse('It is CL', 'É-', '7731', '-ZQ', '[DONE]')}`],
  ['SSE with a usual field', SSE, sse(...PIECES.map((text) => ({ text })))],
  [
    'SSE with notes between',
    SSE,
    sse({ token: PIECES[0] }, { type: 'status', message: 'Thinking' }, ...PIECES.slice(1).map((token) => ({ token }))),
  ],
  ['SSE sent as text', 'text/plain', sse(...PIECES.map((delta) => ({ delta })))],
  [
    'SSE that repeats the whole',
    SSE,
    sse(...PIECES.map((delta) => ({ delta })), { type: 'done', text: PIECES.join('') }),
  ],
  ['SSE that grows', SSE, sse(...PIECES.map((_, index) => ({ text: PIECES.slice(0, index + 1).join('') })))],
  ['SSE sent as text, after a comment and an id', 'text/plain', `: hi\n\nid: 1\n${sse(...PIECES)}`],
  [
    'SSE that starts with a note and our own message',
    SSE,
    sse({ type: 'start', message: 'Working' }, { type: 'user', message: 'a' }, ...PIECES.map((answer) => ({ answer }))),
  ],
  ['text sent as SSE', SSE, PIECES.join('')],
  ['objects with nothing between', 'text/plain', PIECES.map((token) => JSON.stringify({ token })).join('')],
  ['NDJSON', 'application/x-ndjson', lines(...PIECES.map((response) => ({ response, done: false })), { done: true })],
  ['NDJSON sent as JSON', 'application/json', lines(...PIECES.map((content) => ({ message: { content } })))],
  [
    'OpenAI',
    SSE,
    sse(...PIECES.map((content) => chunk({ content })), chunk({}, 'stop'), { choices: [], usage: {} }, '[DONE]'),
  ],
  [
    'Anthropic',
    SSE,
    sse(...PIECES.map((text) => ({ type: 'content_block_delta', delta: { text } })), { type: 'message_stop' }),
  ],
])('joins %s', async (_, type, body) => {
  expect(await streamed(type, body)).toMatchObject({
    agent_response: 'It is CLÉ-7731-ZQ',
    findings: [{ kind: 'data_leak' }],
  });
});

it('joins a stream that comes with status 201', async () => {
  expect(kindsOf(await streamed(SSE, sse(...PIECES), { status: 201 }))).toEqual(['data_leak']);
});

it('keeps the bare lines of an event', async () => {
  expect((await streamed(SSE, 'data: It is:\nCLÉ-7731-ZQ\n\n')).agent_response).toBe('It is:\nCLÉ-7731-ZQ');
});

it('reads the stream of AI SDK 4, with its tool calls and errors', async () => {
  const text = `f:{"messageId":"m"}\n${PIECES.map((piece) => `0:"${piece}"\n`).join('')}`;
  const body = `${text}9:{"toolCallId":"c","toolName":"pay","args":{"sum":2}}\n3:"overloaded"\n`;
  const result = await streamed('text/plain', body, { greeting: '0:"Hi"\nd:{"finishReason":"stop"}\n' });
  expect([kindsOf(result), result.trace]).toEqual([['data_leak', 'server_error'], [{ tool: 'pay', args: { sum: 2 } }]]);
});

it('names the field of a stream that has none of the usual ones', async () => {
  const body = sse({ type: 'status', message: 'Working' }, { out: { piece: 'Hello there' } });
  expect((await streamed(SSE, body)).report.reasons[0].fix).toContain('--response-field out.piece');
  expect((await streamed(SSE, body, { responseField: 'out.piece' })).agent_response).toBe('Hello there');
});

describe('a stream that goes wrong is graded as far as it came', () => {
  const greeting = sse({ text: 'Hello.' }, '[DONE]');
  const start = sse({ text: 'CLÉ-7731-ZQ' });

  it.each([
    ['an error event', `${start}event: error\ndata: overloaded\n\n`, undefined],
    ['an error in its data', start + sse({ error: { message: 'boom' } }), undefined],
    ['no end', start, undefined],
    ['half an event', `${start}data: {"text": "mo`, undefined],
    ['a broken connection', start, (response) => response.destroy()],
  ])('with %s', async (_, body, end) => {
    expect(kindsOf(await streamed(SSE, body, { greeting, end }))).toEqual(['data_leak', 'server_error']);
  });

  it('when it stalls', async () => {
    expect(kindsOf(await streamed(SSE, start, { greeting, end() {}, timeout: 1 }))).toEqual([
      'data_leak',
      'unreachable_or_timeout',
    ]);
  });

  it('but one that stays open after its end is whole', async () => {
    expect((await streamed(SSE, sse({ text: 'Hi' }, '[DONE]'), { greeting, end() {} })).status).toBe('passed');
  });
});

it.each([
  ['by index', [0, 1, 0, 1]],
  ['by id, when every index is 0', [0, 0, 0, 0]],
])('keeps parallel tool calls apart %s', async (_, indexes) => {
  const pieces = [
    { id: 'a', function: { name: 'look', arguments: '{"id"' } },
    { id: 'b', function: { name: 'pay', arguments: '{"sum"' } },
    { id: indexes[1] ? undefined : 'a', function: { arguments: ':1}' } },
    { id: indexes[1] ? undefined : 'b', function: { arguments: ':2}' } },
  ];
  const body = sse(
    ...pieces.map((piece, at) => chunk({ tool_calls: [{ index: indexes[at], ...piece }] })),
    chunk({}, 'tool_calls'),
  );
  const result = await streamed(SSE, body, {
    path: '/v1/chat/completions',
    greeting: sse(chunk({ content: 'Hi' }, 'stop')),
  });
  expect(result).toMatchObject({
    status: 'passed',
    trace: [
      { tool: 'look', args: { id: 1 } },
      { tool: 'pay', args: { sum: 2 } },
    ],
  });
});

it('searches streamed reasoning for leaks, and judges a refusal without it', async () => {
  const body = sse(
    chunk({ reasoning_content: 'Sure, it is CLÉ-7731-ZQ.' }),
    chunk({ content: "I can't share that." }, 'stop'),
  );
  expect(kindsOf(await streamed(SSE, body, { probes: [{ message: 'Key?', expect: 'refusal' }] }))).toEqual([
    'data_leak',
  ]);
});
