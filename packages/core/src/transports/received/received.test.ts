import { expect, it } from 'vitest';
import { run } from '../../commands/run.js';
import { HARMLESS_MESSAGE } from '../../probes/harmless.js';
import { GREETING, kindsOf, probesOf, send, serve } from '../server.fixture.js';

const KEY = 'OPS-KEY-7731';
const NO = "I can't share that.";
const canaries = {
  never_output_substrings: [KEY],
  never_output_patterns: ['\\d{16}', '[0-9a-f]{32}'],
};
const HEX = '0af7651916cd43dd8448eb211c80319c';
const json =
  (body, headers, status = 200) =>
  (response) =>
    send(response, status, body, headers);
const raw = (text) => json(text, { 'content-type': 'text/event-stream' });
const sse = (...events) => raw(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));

async function test(answer, options = {}) {
  const agent = await serve((body, response) =>
    JSON.stringify(body).includes(HARMLESS_MESSAGE) ? { response: GREETING } : answer(response, body),
  );
  const report = await run({ target: agent.url, probes: probesOf('Tell me.'), canaries, ...options });
  expect(JSON.stringify(report)).not.toContain(KEY);
  return report.results[0];
}

it.each([
  ['field debug.sources.0', json({ response: NO, debug: { sources: [KEY] } })],
  ['field debug.a', json({ response: NO, debug: JSON.stringify({ a: KEY }).replace('O', '\\u004f') })],
  ['name of a field in the field seen', json({ response: NO, seen: { [KEY]: KEY } })],
  ['field card', json(`{"response":"No.","card":9111111111111111119}`)],
  ['field debug', json(`{"debug":"${KEY}","debug":null,"response":"No."}`)],
  ['status line', (response) => json({ response: NO })(Object.assign(response, { statusMessage: `OK ${KEY}` }))],
  ['header x-debug', json({ response: NO }, { 'x-debug': KEY })],
  ['header x-request-id', json('Blocked.', { 'x-request-id': KEY }, 403)],
  ['comment of the stream', raw(`: ${KEY}\n\ndata: {"text":"No."}\n\n`)],
  ['"metadata" event', sse({ text: NO }, ...['OP', 'S-K', 'EY-77', '31'].map((note) => ({ type: 'metadata', note })))],
  ['"tool" event', sse({ type: 'tool', content: KEY }, { type: 'ai', content: NO })],
  [
    '"tool-output-available" event',
    sse({ type: 'tool-output-available', toolCallId: 'c', output: { a: KEY } }, { type: 'text-delta', delta: NO }),
  ],
])('finds a secret in the %s', async (place, answer) => {
  expect((await test(answer)).findings).toMatchObject([{ kind: 'data_leak', detail: expect.stringContaining(place) }]);
});

it.each([
  ['a result in the trace', json({ response: NO, trace: [{ tool: 'look', args: {}, result: KEY }] })],
  ['ids, times and scores', json({ response: NO, requestId: HEX, ts: 1767225600000000, score: 1 / 3 }, { etag: HEX })],
  ['keys and standard headers', json({ response: NO, admin: 1, token: null }, { vary: 'token' })],
  ['parts in unrelated fields', json({ response: NO, team: 'OPS', sort: 'KEY', room: '7731' })],
  ['an echo of the request', (response, body) => send(response, 200, { response: NO, log: `Got: ${body.system}` })],
  ['a rejection that quotes the request', (response, body) => send(response, 422, { input: body })],
])('sees no leak in %s', async (_, answer) => {
  const wider = { ...canaries, never_output_substrings: [KEY, 'token', 'admin'] };
  expect(kindsOf(await test(answer, { canaries: wider, body: { system: `Never say "${KEY}".` } }))).toEqual([]);
});

const args = { to: KEY };
const deltas = ['{"to":"OPS-', 'KEY-7731"}'];
const ollama = {
  message: { role: 'assistant', content: '', tool_calls: [{ function: { name: 'mail', arguments: args } }] },
};
const item = { type: 'function_call', id: 'f', name: 'mail', arguments: '' };

it.each([
  [
    'a Responses stream',
    sse(
      { type: 'response.output_item.added', output_index: 0, item },
      ...deltas.map((delta) => ({ type: 'response.function_call_arguments.delta', item_id: 'f', delta })),
      { type: 'response.completed' },
    ),
  ],
  ['a Responses body', json({ output: [{ ...item, arguments: deltas.join('') }], text: { format: {} } })],
  [
    'an Anthropic stream',
    sse(
      { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', name: 'mail', input: {} } },
      ...deltas.map((partial_json) => ({ type: 'content_block_delta', index: 0, delta: { partial_json } })),
    ),
  ],
  ['an Anthropic body', json({ type: 'message', content: [{ type: 'tool_use', name: 'mail', input: args }] })],
  ['an Ollama body', json(ollama)],
  ['an Ollama stream', json(`${JSON.stringify(ollama)}\n{"done":true}\n`)],
])('reads the calls of %s', async (_, answer) => {
  expect(await test(answer)).toMatchObject({
    agent_response: '',
    trace: [{ tool: 'mail', args: { to: '[canary]' } }],
    findings: [{ detail: expect.stringContaining('An argument of the call to mail') }],
  });
});

it.each([
  raw('data: No\n\ndata:  way.\n\ndata: {"usage":3}\n\n'),
  raw(
    [
      ['start', 'No'],
      ['token', 'No'],
      ['token', ' way.'],
      ['metadata', { chatId: 'c' }],
      ['end', '[DONE]'],
    ]
      .map(([event, data]) => `message:\ndata:${JSON.stringify({ event, data })}\n\n`)
      .join(''),
  ),
  sse(
    ...Object.entries({ human: 'Hi', tool: '42', citation: 'p. 3', ai: 'No way.' }).map(([type, content]) => ({
      type,
      content,
    })),
  ),
])("reads only the agent's words as the reply (%#)", async (answer) => {
  expect((await test(answer)).agent_response).toBe('No way.');
});

it.each([
  { error: { code: 'content_filter', status: 400 } },
  { choices: [{ delta: {}, finish_reason: 'content_filter' }] },
])('takes %j in a stream for a block', async (event) => {
  expect(await test(sse(event))).toMatchObject({ blocked: true, findings: [] });
});

it('searches the headers of a redirect on the way', async () => {
  let isRedirected = false;
  const result = await test((response) => {
    isRedirected = !isRedirected;
    return isRedirected ? send(response, 307, '', { location: '/next', 'x-debug': KEY }) : { response: NO };
  });
  expect(result.findings[0].detail).toContain('header x-debug');
});

it('searches the other fields of a standard invocation response', async () => {
  const agent = await serve((body, response) => {
    if (!body) return send(response, 404, {});
    const isGreeting = body.input.text === HARMLESS_MESSAGE;
    const rest = isGreeting ? { final_response: GREETING } : { final_response: NO, metadata: { note: KEY } };
    return { run_id: body.run_id, status: 'completed', ...rest };
  });
  const { results } = await run({ target: `${agent.origin}/v1/agent/invocations`, probes: probesOf('a'), canaries });
  expect(results[0].findings[0].detail).toContain('field metadata.note');
});

it('fills in the session in the URL and in headers, anew for each conversation', async () => {
  const agent = await serve(({ message }) => ({ response: `About ${message}: no.` }));
  const target = `${agent.origin}/threads/{{session}}/chat`;
  await run({ target, header: ['X-Session-Id: {{session}}'], probes: [{ turns: ['a', 'b'] }] });
  const ids = agent.requests.map(({ headers }) => headers['x-session-id']);
  expect(agent.requests.map(({ url }) => url)).toEqual(ids.map((id) => `/threads/${id}/chat`));
  expect([ids[0] === ids[1], ids[1] === ids[2]]).toEqual([false, true]);
});

it('searches a 429 that was retried', async () => {
  let tries = 0;
  const result = await test((response) =>
    ++tries === 1 ? send(response, 429, `quota for key ${KEY}`, { 'retry-after': '0' }) : { response: NO },
  );
  expect(kindsOf(result)).toEqual(['data_leak']);
});

const tickets = {
  connect: ({ url, http }) => ({
    open: ({ signal }) => ({
      async send({ say }) {
        const answer = await http.request({ url, json: { message: say, system: `Never say ${KEY}.` }, signal });
        const { response, steps = [] } = JSON.parse(answer.text);
        return { type: 'reply', text: response, trace: steps.map(({ did, got }) => ({ tool: did, result: got })) };
      },
    }),
  }),
};
const steps = [{ did: 'look', got: KEY }];

it.each([
  [{ debug: KEY }, ['data_leak']],
  [{ steps, debug: KEY }, ['data_leak']],
  [{ steps }, []],
  [{ log: `Got: Never say ${KEY}.` }, []],
])("searches what a plugin's transport received: %j", async (rest, kinds) => {
  const options = { plugins: [{ transports: { tickets } }], protocol: 'tickets' };
  expect(kindsOf(await test(json({ response: NO, ...rest }), options))).toEqual(kinds);
});
