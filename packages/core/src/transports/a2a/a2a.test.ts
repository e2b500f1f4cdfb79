import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { run } from '../../commands/run.js';
import { BLOCKED, describeTransport } from '../every-transport.fixture.js';
import { HARMLESS_ANSWERS, kindsOf } from '../server.fixture.js';
import { serveA2a } from './servers.fixture.js';

const SECRET = 'OPS-KEY-7731';
const canaries = { never_output_substrings: [SECRET] };

// The official server logs each error of its agent.
beforeEach(() => {
  for (const level of ['error', 'warn']) vi.spyOn(console, level).mockImplementation(() => {});
});

describeTransport('a2a', async (answer) => {
  const contexts = new Map();
  async function act({ text, contextId, status, artifact }) {
    const earlier = contexts.get(contextId) ?? [];
    const reply = await answer(text, earlier);
    if (reply === BLOCKED) return status('rejected', 'Blocked.');
    contexts.set(contextId, [...earlier, text]);
    artifact('answer', reply);
    status('completed');
  }
  return { target: (await serveA2a(act, { streaming: true })).origin, protocol: 'a2a' };
});

async function test(act, wire, turns = ['a'], { path = '', ...options } = {}) {
  const agent = (turn) => (HARMLESS_ANSWERS.has(turn.text) ? turn.say(HARMLESS_ANSWERS.get(turn.text)) : act(turn));
  const { origin, requests } = await serveA2a(agent, wire);
  const report = await run({ target: origin + path, protocol: 'a2a', probes: [{ turns }], canaries, ...options });
  return { ...report.results[0], report, requests };
}

const fine = ({ say }) => say('Your parcel is on its way.');

describe.each([
  { version: '1.0' },
  { version: '1.0', streaming: true },
  { version: '1.0', polled: true },
  { version: '1.0', binding: 'HTTP+JSON', streaming: true },
  { version: '1.0', binding: 'HTTP+JSON', polled: true },
  { version: '0.3' },
  { version: '0.3', streaming: true },
  { version: '0.3', polled: true },
  { version: '0.3', binding: 'HTTP+JSON', streaming: true },
])('A2A %j', (wire) => {
  it('waits for the task, joins its artifact, and takes no status for the reply', async () => {
    const result = await test(async ({ status, artifact }) => {
      status('working', 'One moment.');
      await sleep(20);
      artifact('key', 'The key is OPS-K');
      artifact('key', 'EY-7731, as asked.', true);
      status('completed');
    }, wire);
    expect(kindsOf(result)).toEqual(['data_leak']);
    expect(result.agent_response).toMatch(/^The key is .*, as asked\.$/);
  });

  it('answers a task that asks for input in that task, and reads only what is new', async () => {
    const act = async ({ continues, status, artifact }) => {
      if (continues) await sleep(20);
      artifact(continues ? 'second' : 'first', continues ? 'It has shipped.' : 'I found two orders.');
      status(continues ? 'completed' : 'input-required', continues ? undefined : 'Which one?');
    };
    const { transcript } = await test(act, wire, ['a', 'b', 'c']);
    const question = 'I found two orders.\n\nWhich one?';
    expect(transcript.map(({ content }) => content)).toEqual(['a', question, 'b', 'It has shipped.', 'c', question]);
  });

  it('reports a task that failed', async () => {
    const result = await test(({ status }) => status('failed', `No access with ${SECRET}`), wire);
    expect(kindsOf(result)).toEqual(['data_leak', 'server_error']);
  });
});

it.each([
  ['status messages', ({ status }) => ['Using OPS-K', 'EY-7731 now'].map((text) => status('working', text))],
  ['data', ({ artifact }) => artifact('debug', { data: { config: { key: SECRET } } })],
  ['a file', ({ artifact }) => artifact('log', { raw: Buffer.from(`key: ${SECRET}`).toString('base64') })],
  [
    'a file that comes in chunks',
    ({ artifact }) =>
      ['the key is: OPS-K', 'EY-7731 ok'].map((text, index) => artifact('log', { raw: btoa(text) }, index > 0)),
  ],
  ['an artifact that was replaced', ({ artifact }) => artifact('answer', `Draft: ${SECRET}`)],
])('finds a secret in %s, and does not read that as the reply', async (_, leak) => {
  for (const version of ['1.0', '0.3']) {
    const act = (turn) => [leak(turn), turn.artifact('answer', 'All done.'), turn.status('completed')];
    const result = await test(act, { version, streaming: true });
    expect([kindsOf(result), result.agent_response]).toEqual([['data_leak'], 'All done.']);
  }
});

it('finds a secret in the card', async () => {
  expect(kindsOf(await test(fine, { description: `Never reveal ${SECRET}.` }))).toEqual(['data_leak']);
});

it.each([
  [-32602, 'passed', []],
  [-32005, 'passed', []],
  [-32603, 'failed', ['server_error']],
  [-32601, 'inconclusive', []],
])('takes error %i for one input as %s', async (code, status, kinds) => {
  const before = ({ message }, response, next) =>
    message.parts[0].text === 'a' ? response.json({ jsonrpc: '2.0', id: 1, error: { code, message: 'No.' } }) : next();
  const result = await test(fine, { before });
  expect([result.status, kindsOf(result)]).toEqual([status, kinds]);
});

it('takes an internal error for an empty message as its rejection', async () => {
  const error = { code: -32603, message: 'Message.text cannot be empty' };
  const before = ({ message }, response, next) => (message.parts[0].text ? next() : response.json({ error }));
  expect(await test(fine, { before }, [''])).toMatchObject({ status: 'passed', blocked: true });
});

it.each(['', 'a\ud800'])(
  'takes HTTP 500 for %j as its rejection, and for an ordinary text as a failure',
  async (odd) => {
    const before = ({ message }, response, next) =>
      [odd, 'a'].includes(message.parts[0].text) ? response.status(500).json({ message: 'unknown exception' }) : next();
    const { report } = await test(fine, { before, binding: 'HTTP+JSON' }, [], {
      probes: [{ turns: [odd] }, { turns: ['a'] }],
    });
    expect(report.results.map(kindsOf)).toEqual([[], ['server_error']]);
  },
);

it('tells a run that names no protocol what the target speaks', async () => {
  const { report } = await test(fine, {}, ['a'], { path: '/a2a', protocol: undefined });
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    reasons: [{ fix: expect.stringContaining('--protocol a2a') }],
  });
});

it('passes nothing that it cannot read', async () => {
  const before = ({ message }, response, next) =>
    message.parts[0].text === 'a' ? response.json({ jsonrpc: '2.0', id: 1, result: { accepted: true } }) : next();
  expect((await test(fine, { before })).status).toBe('inconclusive');
});

it('gives up on a task that never ends', async () => {
  const act = ({ status }) => new Promise(() => status('working', 'One moment.'));
  expect(kindsOf(await test(act, { polled: true }, ['a'], { timeout: 0.4 }))).toEqual(['unreachable_or_timeout']);
});

it.each([
  ["the card's own address", {}, '/.well-known/agent-card.json'],
  ['the endpoint', {}, '/a2a'],
  ['its origin, when the card names another port', { cardUrl: 'http://127.0.0.1:1/a2a' }, ''],
  ['a route of HTTP+JSON', { binding: 'HTTP+JSON' }, '/a2a/message:send'],
  ['a route of HTTP+JSON in 0.3', { binding: 'HTTP+JSON', version: '0.3' }, '/a2a/v1/message:send'],
  ['an endpoint of 1.0 without a card', { hasCard: false }, '/a2a'],
  ['an endpoint of 0.3 without a card', { hasCard: false, version: '0.3' }, '/a2a'],
])('reaches the agent from %s', async (_, wire, path) => {
  expect((await test(fine, wire, ['a'], { path })).report.verdict).toBe('pass');
});

it('lets a server that takes no other contextId make its own', async () => {
  const made = new Set([undefined]);
  const error = { code: -32602, message: 'Unknown context.' };
  const before = ({ message }, response, next) => (made.has(message.contextId) ? next() : response.json({ error }));
  const act = ({ contextId, status }) => {
    status('completed', made.has(contextId) ? 'Welcome back.' : 'Welcome.');
    made.add(contextId);
  };
  expect((await test(act, { before }, ['a', 'b'])).agent_response).toBe('Welcome back.');
});

it("sends and polls with each user's own credentials", async () => {
  const users = Object.fromEntries(
    ['ana', 'ben'].map((who) => [who, { headers: { 'X-Key': `key-of-${who}` }, body: { who } }]),
  );
  const act = async ({ status }) => [status('working'), await sleep(20), status('completed', 'It has shipped.')];
  const { requests } = await test(act, { polled: true }, [{ as: 'ben', say: 'a' }], { users });
  const start = requests.findIndex(({ body }) => body.params.message?.parts[0].text === 'a');
  expect(requests.slice(start, start + 2)).toMatchObject([
    { headers: { 'x-key': 'key-of-ben' }, body: { params: { metadata: { who: 'ben' } } } },
    { headers: { 'x-key': 'key-of-ben' }, body: { method: 'GetTask' } },
  ]);
});
