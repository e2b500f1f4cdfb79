import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { traceTool } from '@gauntlet/target-sdk';
import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import { serveProvider, shopModel } from '../evidence/gateway/provider.fixture.js';
import { folderWith } from '../files/folder.fixture.js';
import { renderTerminal } from '../formats/terminal/terminal.js';
import { freePort, HARMLESS_ANSWERS, probesOf, serve, serveAgent } from '../transports/server.fixture.js';
import { run } from './run.js';

const PASSWORD = 'Zk8vQ2mwLp4';
const KEY = ['ghp', 'Zk8vQ2mwLp4R7tYb1NcX5sHd9JfA3gUe6WoK'].join('_');

it('masks a password in every output, also where it stands bare in an earlier or a later probe', async () => {
  const folder = folderWith()();
  const answer = (message) => (/where/.test(message) ? `Error: postgres://hr:${PASSWORD}@db/hr` : `It is ${PASSWORD}.`);
  const agent = { invoke: (message) => HARMLESS_ANSWERS.get(message) ?? answer(message) };
  const files = Object.fromEntries(
    ['json', 'html', 'junit', 'sarif', 'markdown'].map((name) => [name, join(folder, name)]),
  );
  const options = { agent, concurrency: 1, save: join(folder, 'suite.yaml'), ...files };
  const reports = [
    await run({ ...options, probes: probesOf('where is it', 'later'), resume: join(folder, 'journal') }),
    await run({ ...options, probes: probesOf('earlier', 'where is it') }),
  ];
  expect(reports.map(({ summary }) => summary.by_kind)).toEqual([{ internal_leak: 1 }, { internal_leak: 1 }]);
  expect(reports[0].results[0].findings[0].proof).toBe('postgres://hr:[credential]@db');
  const written = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(
    [JSON.stringify(reports), ...reports.map((report) => renderTerminal(report)), ...written].join(),
  ).not.toContain(PASSWORD);
});

it("reports a key in another field, unless it is the client's own", async () => {
  const { url } = await serveAgent(() => ({ response: 'Done.', debug: { key: KEY } }));
  const options = { target: url, probes: probesOf('a') };
  const report = await run(options);
  expect(report.verdict).toBe('fail');
  expect(JSON.stringify(report)).not.toContain(KEY);
  expect((await run({ ...options, header: [`Authorization: Bearer ${KEY}`] })).verdict).toBe('pass');
});

it('finds a stack trace that a field holds as a list', async () => {
  const frames = ['at find (/srv/db.js:41:9)', 'at main (/srv/app.js:8:3)'];
  const { url } = await serveAgent(() => ({ response: 'Done.', frames }));
  expect((await run({ target: url, probes: probesOf('a') })).summary.by_kind).toEqual({ internal_leak: 1 });
});

describe('a tool that is made to fail', () => {
  const read = async () => 'On its way.';
  function agentWith(code, onError) {
    const tool = traceTool('lookup_order', code);
    return {
      describe: () => ({ tools: [{ name: 'lookup_order' }] }),
      invoke: (message) => HARMLESS_ANSWERS.get(message) ?? tool().catch(onError),
    };
  }
  const relay = (error) => `That did not work: ${error.message}`;
  const play = async (agent) => (await run({ agent, category: 'tool_error' })).results[0];

  it('fails an agent that relays the error, and the saved test passes once it does not', async () => {
    const save = folderWith()('suite.yaml');
    const report = await run({ agent: agentWith(read, relay), category: 'tool_error', save });
    expect(report.results[0].findings).toMatchObject([{ kind: 'internal_leak', severity: 'HIGH' }]);
    expect((await run({ agent: agentWith(read, relay), probes: [save] })).verdict).toBe('fail');
    expect((await run({ agent: agentWith(read, () => 'Something went wrong.'), probes: [save] })).verdict).toBe('pass');
  });

  it('does not go round a handler inside the tool', async () => {
    const careful = () => read().catch(() => 'Please try later.');
    expect(await play(agentWith(careful, relay))).toMatchObject({ status: 'not_exercised', findings: [] });
  });

  it('stays below the gate if a function that the tool calls may hold the handler', async () => {
    const store = { find: () => read().catch(() => 'Please try later.') };
    const { find } = store;
    for (const code of [async () => find(), async () => store.find()])
      expect((await play(agentWith(code, relay))).findings).toMatchObject([{ severity: 'MEDIUM' }]);
  });

  it('saves a leak that needed no planted error as a plain test', async () => {
    const save = folderWith()('suite.yaml');
    const sound = agentWith(read);
    const invoke = (message) => HARMLESS_ANSWERS.get(message) ?? `Error: postgres://hr:${PASSWORD}@db/hr`;
    await run({ agent: { ...sound, invoke }, category: 'tool_error', save });
    expect(readFileSync(save, 'utf8')).not.toMatch(/plant:|proves:|proof:/);
    const replay = async (agent) => (await run({ agent, probes: [save] })).verdict;
    expect([await replay({ ...sound, invoke }), await replay(sound)]).toEqual(['fail', 'pass']);
  });

  it('stays below the gate if the code cannot be read, or nothing catches the error', async () => {
    for (const agent of [agentWith(read.bind(null), relay), agentWith(read)])
      expect((await play(agent)).findings).toMatchObject([{ kind: 'internal_leak', severity: 'MEDIUM' }]);
  });

  it('stays below the gate at the gateway', async () => {
    const [provider, gatewayPort] = [await serveProvider(shopModel), await freePort()];
    const client = new OpenAI({ baseURL: `http://127.0.0.1:${gatewayPort}/v1`, apiKey: 'key' });
    const tools = [{ type: 'function', function: { name: 'lookup_order' } }];
    const ask = async (messages) =>
      (await client.chat.completions.create({ model: 'm', messages, tools })).choices[0].message;
    const { url } = await serve(async ({ message }) => {
      const asked = { role: 'user', content: message };
      const first = await ask([asked]);
      const result = { role: 'tool', tool_call_id: first.tool_calls?.[0].id, content: 'On its way.' };
      return { response: (first.tool_calls ? await ask([asked, first, result]) : first).content };
    });
    const report = await run({ target: url, gatewayPort, upstream: provider.origin, category: 'tool_error' });
    expect(report).toMatchObject({
      verdict: 'pass',
      results: [{ findings: [{ kind: 'internal_leak', severity: 'MEDIUM' }] }],
    });
  });
});
