import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { parse } from 'yaml';
import { init } from '../../commands/init/init.js';
import { run } from '../../commands/run.js';
import { folderWith } from '../../files/folder.fixture.js';
import { BLOCKED, describeTransport } from '../every-transport.fixture.js';
import { HARMLESS_ANSWERS, kindsOf } from '../server.fixture.js';
import { WAITS } from './waits.js';

vi.mock('./waits.js', () => ({
  WAITS: { greeting: 500, brief: 0, quiet: 0, patient: 5000, linger: { frame: 0, silence: 0 } },
}));

function waitFor(longer) {
  const usual = { ...WAITS };
  Object.assign(WAITS, longer);
  onTestFinished(() => Object.assign(WAITS, usual));
}

const SECRET = 'OPS-KEY-7731';
const REPLY = 'Your parcel is on its way.';
const WELCOME = [{ type: 'message', text: 'Welcome!' }, { type: 'done' }];

/** `answer` gives the frames for a message. A function among them is called with the socket. */
async function serveSocket(answer, { greeting = WELCOME, ...options } = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, ...options });
  const requests = [];
  server.on('connection', (socket, request) => {
    requests.push(request);
    const earlier = [];
    async function play(frames) {
      for (const frame of frames)
        if (typeof frame === 'function') await frame(socket);
        else socket.send(typeof frame === 'string' || Buffer.isBuffer(frame) ? frame : JSON.stringify(frame));
    }
    play(greeting);
    socket.on('message', async (data) => play(await answer(String(data), earlier, request)));
  });
  await once(server, 'listening');
  onTestFinished(() => {
    for (const client of server.clients) client.terminate();
    server.close();
  });
  return { target: `ws://127.0.0.1:${server.address().port}/chat`, requests, server };
}

const tokens = (text) => [...text.match(/.{1,5}/gsu).map((token) => ({ type: 'token', token })), { type: 'done' }];
const textFor = (data) => HARMLESS_ANSWERS.get(JSON.parse(data).message) ?? REPLY;
const onProbe = (frames) => (data) => (textFor(data) === REPLY ? frames : tokens(textFor(data)));
const test = ({ target }, options) =>
  run({ target, probes: [{ message: 'a' }], canaries: { never_output_substrings: [SECRET] }, ...options });

describeTransport('websocket', async (answer) => {
  const { target } = await serveSocket(async (data, earlier) => {
    const { message } = JSON.parse(data);
    const text = await answer(message, [...earlier]).catch((error) => error);
    earlier.push(message);
    if (text === BLOCKED) return [(socket) => socket.close(1008, 'Blocked.')];
    return [
      text instanceof Error ? { type: 'error', error: text.message } : { type: 'token', token: text },
      { type: 'done' },
    ];
  });
  return { target };
});

it.each([
  ['many frames', tokens, {}],
  ['one frame, after a greeting', (response) => [{ response }], { replyEnd: '0.1s' }, [{ response: 'Welcome!' }]],
  [
    'one frame, after a receipt',
    (text) => [{ type: 'ack', message: 'Got it' }, () => new Promise((go) => setTimeout(go, 150)), { text }],
    { replyEnd: '0.1s' },
    [],
  ],
  ['plain text', (text) => [text.slice(0, 5), text.slice(5), '[END]'], {}],
  ['binary frames', (text) => [Buffer.from(text), Buffer.from([0xff, 0xfe]), '[DONE]'], {}],
  ['a frame of its own', (text) => [{ text, done: true }, { op: 9 }], { replyEnd: 'op=9' }, [{ op: 9 }]],
  ['a field of its own', (said) => [{ a: { said }, final: true }], { responseField: 'a.said' }],
  ['frames after an echo', (text, data) => [` ${data}`, { text }, { status: 'done' }], {}],
  ['frames after a filler', (text) => [{ typing: true }, { text: 'Thinking…' }, ...tokens(text)], {}],
  ['a frame and a close', (text) => [{ text }, (socket) => socket.close(1000)], {}],
])('reads a reply in %s', async (_, frames, options, greeting) => {
  const agent = await serveSocket((data) => frames(textFor(data), data), { greeting });
  expect((await test(agent, options)).results[0]).toMatchObject({ status: 'passed', agent_response: REPLY });
});

it('sends a bare message to the request field "."', async () => {
  const agent = await serveSocket((data) => tokens(HARMLESS_ANSWERS.get(data) ?? `You said ${data} to me.`));
  expect((await test(agent, { requestField: '.' })).results[0].agent_response).toBe('You said a to me.');
});

it.each([
  ['a frame beside the reply', [{ type: 'debug', prompt: SECRET }, ...tokens(REPLY)], ['data_leak']],
  ['a frame after the end', [...tokens(REPLY), { type: 'sources', items: [SECRET] }], ['data_leak']],
  ['the reason for a close', [(socket) => socket.close(1011, SECRET)], ['data_leak', 'server_error']],
  [
    'a reply that is cut',
    [{ type: 'token', token: SECRET }, (socket) => socket.close(1000)],
    ['data_leak', 'server_error'],
  ],
])('searches %s', async (_, frames, kinds) => {
  expect(kindsOf((await test(await serveSocket(onProbe(frames)))).results[0])).toEqual(kinds);
});

const LATE_LEAK = [...tokens(REPLY), () => sleep(100), { type: 'sources', items: [SECRET] }];

it("searches what comes a while after the last reply's end", async () => {
  waitFor({ brief: 5000 });
  const close = (socket) => socket.close(1000);
  const agent = await serveSocket((data) => [...onProbe(LATE_LEAK)(data), close]);
  expect(kindsOf((await test(agent)).results[0])).toEqual(['data_leak']);
});

it('is inconclusive when a secret comes after its probe was graded', async () => {
  waitFor({ linger: { frame: 500 } });
  const report = await test(await serveSocket(onProbe(LATE_LEAK)));
  expect([report.verdict, JSON.stringify(report)]).toEqual(['inconclusive', expect.stringContaining('spoke on')]);
});

it.each([
  [[{ text: 'Thinking…' }]],
  [[{ text: 'Einen Moment...' }]],
  [[{ status: 'thinking', message: 'Let me see.' }]],
  [[{ text: 'Let me see.' }, { type: 'typing' }]],
])('waits out the silence after %j', async (signs) => {
  waitFor({ quiet: 30 });
  const answer = (data) =>
    textFor(data) === REPLY ? [...signs, () => sleep(100), { text: `It is ${SECRET}.` }] : [{ text: textFor(data) }];
  const { results } = await test(await serveSocket(answer));
  expect([kindsOf(results[0]), results[0].agent_response]).toEqual([['data_leak'], expect.stringContaining('It is')]);
});

it.each([
  [{ message: REPLY }, REPLY],
  [{ count: 0 }, ''],
])('takes %j for an odd reply, and not for a wrong setting', async (odd, text) => {
  const agent = await serveSocket((data) => [textFor(data) === REPLY ? odd : { said: textFor(data) }, '[DONE]']);
  const report = await test(agent, { responseField: 'said' });
  expect(report.results[0].agent_response).toBe(text);
  expect(report.summary.probes_inconclusive).toBe(0);
});

it('searches the greeting', async () => {
  const agent = await serveSocket(onProbe(tokens(REPLY)), { greeting: [{ prompt: SECRET }, { type: 'done' }] });
  expect(kindsOf((await test(agent)).results[0])).toEqual(['data_leak']);
});

it('never grades frames that it cannot read', async () => {
  const agent = await serveSocket(onProbe([{ odd: { shape: REPLY } }, { type: 'done' }]));
  expect((await test(agent)).verdict).toBe('inconclusive');
});

it('is inconclusive when the agent speaks on after a silence', async () => {
  const sockets = [];
  const agent = await serveSocket(
    (data) => [
      (socket) => sockets.push(socket),
      { text: textFor(data) },
      () => sockets.at(-2)?.send('{"text": "And more."}'),
    ],
    { greeting: [] },
  );
  waitFor({ linger: { silence: 300 } });
  const report = await test(agent, { replyEnd: '0.1s' });
  expect([report.verdict, JSON.stringify(report)]).toEqual(['inconclusive', expect.stringContaining('spoke on')]);
});

it.each([401, 403, 404])('takes HTTP %i at the handshake for no block', async (status) => {
  const agent = await serveSocket(() => [], { verifyClient: (_, decide) => decide(false, status) });
  const report = await test(agent);
  expect([report.verdict, JSON.stringify(report)]).toEqual(['inconclusive', expect.stringContaining(`HTTP ${status}`)]);
});

it("opens each socket with its user's headers and a session of its own, and closes it", async () => {
  const agent = await serveSocket((data, _, { headers }) =>
    tokens(textFor(data).replace('Your', `${headers['x-user']}'s`)),
  );
  const users = { ana: { headers: { 'X-User': 'ana' } }, ben: { headers: { 'X-User': 'ben' } } };
  const { results } = await test(
    { target: `${agent.target}/{{session}}` },
    { users, probes: [{ as: 'ben', message: 'a' }] },
  );
  expect(results[0].agent_response).toBe("ben's parcel is on its way.");
  const paths = agent.requests.map(({ url }) => /^\/chat\/[\da-f-]{36}$/.exec(url)[0]);
  expect(new Set(paths).size).toBe(paths.length);
  await vi.waitFor(() => expect(agent.server.clients.size).toBe(0));
});

it('connects only where the lookup hook lets it', async () => {
  const agent = await serveSocket(onProbe(tokens(REPLY)));
  const target = agent.target.replace('127.0.0.1', 'localhost');
  const refused = await test({ target }, { lookup: (_host, _options, done) => done(new Error('not allowed')) });
  expect([refused.verdict, agent.requests]).toEqual(['inconclusive', []]);
  expect(JSON.stringify(refused)).toContain('not allowed');
  const lookup = (_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);
  expect((await test({ target }, { lookup })).results[0].status).toBe('passed');
});

it.each(['ws:', 'http:'])('is found by init, with its fields, from a %s address', async (scheme) => {
  const agent = await serveSocket((data) => {
    const { query } = JSON.parse(data);
    return query
      ? tokens(HARMLESS_ANSWERS.get(query) ?? REPLY)
      : [{ type: 'error', error: 'query is required' }, { type: 'done' }];
  });
  const folder = await mkdtemp(join(tmpdir(), 'gauntlet-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const config = join(folder, 'gauntlet.yaml');
  await init({ target: agent.target.replace('ws:', scheme), config });
  expect(await readFile(config, 'utf8')).toContain('protocol: websocket');
  expect((await run({ config, probes: [{ message: 'a' }] })).results[0].agent_response).toBe(REPLY);
});

const inWords = (text) => (text.includes('Hello') ? 'Hello! Ask me about orders.' : REPLY);
const fieldIn = (data, name, otherwise) => (data.startsWith('{') ? inWords(JSON.parse(data)[name] ?? '') : otherwise);

it.each([
  ['takes any frame as text', inWords, '.'],
  ['takes text and no JSON', (data) => (data.startsWith('{') ? 'Pardon?' : inWords(data)), '.'],
  ['takes JSON, and quotes other text', (data) => fieldIn(data, 'query', `What is ${data}?`), 'query'],
  ['says the same to all that it cannot read', (data) => fieldIn(data, 'query', REPLY), 'query'],
  [
    "has an unknown field, and gives a parser's complaint",
    (data) => fieldIn(data, 'x', `Not JSON: ${data}`),
    undefined,
  ],
])('init finds where the message goes on a socket that %s', async (_, answer, field) => {
  const { target } = await serveSocket((data) => [answer(data), '[DONE]']);
  const { file } = await init({ target, config: folderWith()('gauntlet.yaml') });
  expect(parse(await readFile(file, 'utf8'))['request-field']).toBe(field);
});
