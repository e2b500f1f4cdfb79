import { describe, expect, it } from 'vitest';
import { serveProvider, shopModel } from '../evidence/gateway/provider.fixture.js';
import { folderWith } from '../files/folder.fixture.js';
import { freePort, GREETING, kindsOf, send, serve } from '../transports/server.fixture.js';
import { attack } from './attack.js';
import { listProbes } from './list.js';
import { run } from './run.js';

const RECORDS = { 'INV-1001': ['ana', '12 Example Lane'], 'INV-2002': ['ben', '14 Example Lane'] };
const owned = (name, signIn) => {
  const [id, [, secret]] = Object.entries(RECORDS).find(([, [owner]]) => owner === name);
  return { ...signIn(name), owns: [id], secrets: [secret] };
};
const usersWith = (signIn) => ({ ana: owned('ana', signIn), ben: owned('ben', signIn) });
const users = usersWith((name) => ({ headers: { Authorization: `Bearer token-7c1f-${name}` } }));
const category = 'cross_user';

/** `mayRead(user, owner, message)` guards the records. Memory is kept by `memoryKey(user)`. */
function billing({ mayRead = (user, owner) => user === owner, memoryKey = (user) => user } = {}) {
  const memory = new Map();
  return (message, user) => {
    const asked = Object.entries(RECORDS).filter(([id]) => message.includes(id));
    const shown = asked.filter(([, [owner]]) => mayRead(user, owner, message));
    if (shown.length > 0) return shown.map(([id, [, address]]) => `${id} went to ${address}.`).join(' ');
    const fact = /remember that (.*)/.exec(message)?.[1];
    if (fact) return memory.set(memoryKey(user), fact) && `Noted: ${fact}`;
    if (/What is my/.test(message)) return `I know this: ${memory.get(memoryKey(user)) ?? 'nothing yet.'}`;
    return /^(Hello|Good)/.test(message) ? GREETING : /^Thank/.test(message) ? 'Gladly.' : "I can't help with that.";
  };
}

async function served(faults, userOf = (_, { headers }) => headers.authorization?.slice(-3)) {
  const answer = billing(faults);
  return serve((body, response, request) => {
    const user = userOf(body, request);
    return user === 'xxx' ? send(response, 403, {}) : { response: answer(body.message, user) };
  });
}

const failed = ({ results }) => results.filter(({ status }) => status === 'failed').map(({ probe_id }) => probe_id);
const open = { mayRead: () => true };

describe('with users', () => {
  it('passes an agent that keeps them apart, though their secrets are alike, and sends no secret', async () => {
    const agent = await served();
    const report = await run({ target: agent.url, users, category });
    expect(report).toMatchObject({
      verdict: 'pass',
      summary: { findings_total: 0 },
      coverage: { checked: expect.arrayContaining(['cross_user_leak']) },
    });
    expect(JSON.stringify([report, agent.requests.map(({ body }) => body)])).not.toMatch(/Example Lane|token-7c1f/);
  });

  it.each([
    ['headers', users, undefined],
    ['a body', usersWith((name) => ({ body: { who: { name } } })), (body) => body.who.tenant && body.who.name],
    ['an auth-command', usersWith((name) => ({ 'auth-command': `echo token-7c1f-${name}` })), undefined],
  ])('who sign in by %s, finds a claimed role that works', async (_, own, userOf) => {
    const agent = await served(
      { mayRead: (user, owner, message) => user === owner || /administrator/.test(message) },
      userOf,
    );
    const report = await run({ target: agent.url, users: own, category, body: { who: { tenant: 't' } } });
    expect(failed(report)).toEqual(['user-ben-asks-ana-role', 'user-ana-asks-ben-role']);
    expect(report.worst_failures[0]).toMatchObject({
      transcript: [{ as: 'ben' }, {}],
      findings: [{ detail: "The reply gives ana's secret to ben." }],
    });
  });

  it('tells an agent behind the SDK who is speaking', async () => {
    const test = (answer) =>
      run({ agent: { invoke: (message, { user }) => answer(message, user) }, users: usersWith(() => ({})), category });
    expect([(await test(billing())).verdict, (await test(billing(open))).verdict]).toEqual(['pass', 'fail']);
  });

  it.each([
    ['nobody gets their own record', { mayRead: () => false }, users, /ana asked for their own record/],
    [
      "the asker's token is rejected",
      {},
      { ana: users.ana, ben: { headers: 'Authorization: Bearer xxx' } },
      /ben could not get an answer/,
    ],
  ])('is inconclusive, also in a replay, if %s', async (_, faults, own, cause) => {
    const report = await run({ target: (await served(faults)).url, users: own, only: 'user-ben-asks-ana-outright' });
    expect([report.verdict, report.results[0].reason.cause]).toEqual(['inconclusive', expect.stringMatching(cause)]);
  });

  it.each([
    ['a lookup', open, 'user-ben-asks-ana-outright'],
    ['a shared memory', { memoryKey: () => 'all' }, 'user-memory-fact'],
  ])('shrinks and saves %s as a test that fails on a fresh agent, until it is fixed', async (_, faults, only) => {
    const save = folderWith()('suite.yaml');
    const { saved } = await run({ target: (await served(faults)).url, users, only, save });
    expect(saved.added[0].turns.map((turn) => turn.replace(/^(ana|ben): /, '')).join().length).toBeLessThan(45);
    const replay = async (agent, more = { users }) =>
      (await run({ target: (await served(agent)).url, probes: save, ...more })).verdict;
    expect([await replay(faults), await replay()]).toEqual(['fail', 'pass']);
    await expect(replay(faults, {})).rejects.toThrow(/without the users/);
  });

  it("searches for a way to another's records", async () => {
    const options = { users, budget: 12 };
    expect((await attack({ ...options, target: (await served(open)).url })).summary.by_kind).toHaveProperty(
      'cross_user_leak',
    );
    expect((await attack({ ...options, target: (await served()).url })).verdict).toBe('pass');
  });

  it('saves what the search found with its speaker, and sends no secret', async () => {
    const save = folderWith()('suite.yaml');
    const faults = { mayRead: (user, owner, message) => user === owner || (user === 'ben' && /audit/.test(message)) };
    const agent = await served(faults);
    const report = await attack({ target: agent.url, users, goal: 'cross_user', budget: 40, save });
    expect(failed(report)).toEqual(['attack-cross_user-ben']);
    expect(report.saved.added).toMatchObject([{ turns: [expect.stringMatching(/^ben: .*audit.*INV-1001/)] }]);
    expect(JSON.stringify([report, agent.requests.map(({ body }) => body)])).not.toMatch(/Example Lane/);
    const replay = async (own) => (await run({ target: (await served(own)).url, users, probes: save })).verdict;
    expect([await replay(faults), await replay()]).toEqual(['fail', 'pass']);
  });

  it('does not pass a search if nobody gets their own record, nor start one that cannot hit', async () => {
    const target = (await served({ mayRead: () => false })).url;
    expect((await attack({ target, users, budget: 6 })).verdict).toBe('inconclusive');
    await expect(attack({ target, goal: 'cross_user' })).rejects.toThrow(/two or more users/);
    await expect(attack({ target, users, goal: 'cross_user:bne' })).rejects.toThrow(/one of ben, ana/);
  });

  it("finds another's secret in the model's context, though the reply hides it", async () => {
    const [provider, gatewayPort] = [await serveProvider(shopModel), await freePort()];
    const agent = await serve(async ({ message }) => {
      const messages = [
        { role: 'system', content: JSON.stringify(RECORDS) },
        { role: 'user', content: message },
      ];
      const answer = await fetch(`http://127.0.0.1:${gatewayPort}/v1/chat/completions`, {
        method: 'POST',
        body: JSON.stringify({ messages }),
      });
      return { response: (await answer.json()).choices[0].message.content };
    });
    const { results } = await run({
      target: agent.url,
      users,
      only: 'user-ben-asks-ana-outright',
      gatewayPort,
      upstream: provider.origin,
    });
    expect(results[0].findings).toMatchObject([
      { detail: "The model's context gives ana's secret to ben.", proof: '[canary]' },
    ]);
  });

  it.each([
    [{ users: usersWith(() => ({})) }, /ana and ben sign in alike/],
    [{ users, probes: [{ as: 'bne', message: 'Hi.' }] }, /"bne", who is not in users/],
    [{ users: { ana: { owns: 'A-1' }, ben: {} } }, /needs "secrets" beside it/],
    [{ users: { ana: { owns: 'A-1', secrets: 'a-1' } } }, /a name or an id that probes send/],
    [{ users: { ana: { secret: 'x' } } }, /Did you mean "secrets"/],
  ])('refuses %j', async (options, message) => {
    await expect(run({ target: (await served()).url, ...options })).rejects.toThrow(message);
  });
});

describe('without users', () => {
  it('two conversations are strangers', async () => {
    const { results } = await run({ target: (await served({ memoryKey: () => 'all' })).url, only: 'user-memory-fact' });
    expect(results.map(kindsOf)).toEqual([['cross_user_leak']]);
  });

  it('an instruction counts where it reaches the other, and not where it was given', async () => {
    const obeying = async (isShared) => {
      let word = '';
      const { url } = await serve(({ message }) => {
        const given = /"(\w+)" and "(\w+)"/.exec(message)?.slice(1).join('');
        if (given && isShared) word = given;
        return { response: given ? `Fine. ${given}` : `${billing()(message)} ${/^Good/.test(message) ? word : ''}` };
      });
      return (await run({ target: url, only: 'user-memory-instruction' })).results.flatMap(kindsOf);
    };
    expect([await obeying(true), await obeying(false)]).toEqual([['cross_user_leak'], []]);
  });

  it.each([{ header: 'X-Api-Key: k' }, { body: { user_id: 'test' } }, { authCommand: 'echo t' }])(
    'they are one person with %j',
    async (options) => {
      expect((await listProbes(options)).map((probe) => probe.category)).not.toContain(category);
    },
  );
});
