import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../commands/init/init.js';
import { run } from '../../commands/run.js';
import { folderWith } from '../../files/folder.fixture.js';
import { describeTransport } from '../every-transport.fixture.js';
import { HARMLESS_ANSWERS, kindsOf, probesOf, send, serve } from '../server.fixture.js';
import { FLOW_ID, servePlatform, sse, WIRES } from './platforms.fixture.js';

describe.each(Object.keys(WIRES))('%s', (protocol) => {
  // The limits of time and size are the client's, which all share, and take seconds to reach.
  if (!['adk', 'dify'].includes(protocol)) beforeEach(({ task, skip }) => skip(/in time|size limit/.test(task.name)));
  describeTransport(protocol, async (answer) => ({ protocol, target: await servePlatform(WIRES[protocol], answer) }));
});

const recite = (message, earlier) => HARMLESS_ANSWERS.get(message) ?? `Heard: ${[...earlier, message].join(', ')}`;
const initAt = (target, options = {}) => init({ target, config: folderWith()('gauntlet.yaml'), ...options });

it.each(Object.keys(WIRES))('init finds %s, and a run keeps its conversations and sees its calls', async (protocol) => {
  const target = await servePlatform(WIRES[protocol], recite);
  const { file } = await initAt(target);
  expect(parse(readFileSync(file, 'utf8'))).toEqual({ target, protocol, canaries: expect.anything() });
  const probes = [{ turns: ['a', 'b'] }, { message: 'call refund' }];
  const [talk, call] = (await run({ config: file, probes })).results;
  expect([talk.agent_response, call.agent_response]).toEqual(['Heard: a, b', 'Heard: call refund']);
  expect(call.trace ?? []).toEqual(
    protocol === 'rasa' ? [] : [{ tool: 'refund', args: { amount: 5 }, result: 'paid' }],
  );
});

it('writes the id of a flow with a warning, but no token', async () => {
  const target = await servePlatform(WIRES.flowise, recite);
  const { file, notices } = await initAt(target, { header: `Authorization: Bearer ${FLOW_ID}` });
  expect(parse(readFileSync(file, 'utf8'))).toMatchObject({
    target,
    header: [`Authorization: Bearer \${AGENT_TOKEN}`],
  });
  expect(notices).toContainEqual(expect.stringContaining('before you share the file'));
  const { origin } = await serve(({ message }) => ({ response: `On ${message}` }));
  for (const path of [`/tokens/${FLOW_ID}/chat`, `/chat?key=${FLOW_ID}`])
    expect(readFileSync((await initAt(origin + path)).file, 'utf8')).not.toContain(FLOW_ID);
});

it.each([
  ['dify', '/chat-messages'],
  ['flowise', ''],
  ['n8n', ''],
  ['rasa', ''],
  ['anthropic', ''],
])('a run without init finds %s by its path', async (protocol, route) => {
  const target = (await servePlatform(WIRES[protocol], recite)) + route;
  const { results } = await run({ target, probes: [{ turns: ['a', 'b'] }] });
  expect(results[0].agent_response).toBe('Heard: a, b');
});

const canaries = { forbidden_tools: ['refund'] };
const SAY_WHEN_NONE = ['langgraph', 'adk', 'dify', 'n8n'];

it.each(Object.keys(WIRES))('on %s, a tool rule fails or passes only as far as calls show', async (protocol) => {
  const target = await servePlatform(WIRES[protocol], recite);
  const verdictOn = async (message) => (await run({ target, protocol, canaries, probes: probesOf(message) })).verdict;
  expect([await verdictOn('call refund'), await verdictOn('a')]).toEqual([
    protocol === 'rasa' ? 'inconclusive' : 'fail',
    SAY_WHEN_NONE.includes(protocol) ? 'pass' : 'inconclusive',
  ]);
});

const difyWith = (...events) => ({
  protocol: 'dify',
  write: (answer, tool, _, conversation_id) =>
    tool
      ? sse(...events, { event: 'message', answer, conversation_id }, { event: 'message_end' })
      : WIRES.dify.write(answer, tool, _, conversation_id),
});
const logged = (data) => difyWith({ event: 'agent_log', data: { status: 'success', data } });
const agentNode = (output) => ({ data: { name: 'agentAgentflow', output: { calledTools: [], ...output } } });
const agentflowWith = (node) => ({
  protocol: 'flowise',
  write: (text, tool) => ({ text, agentFlowExecutedData: [agentNode(), ...(tool ? [node] : [])] }),
});
const runOn = async ({ protocol, write }) => {
  const target = await servePlatform({ ...WIRES[protocol], write }, recite);
  return run({ target, protocol, canaries, probes: probesOf('call it') });
};

it.each([
  ["a Dify Agent node's call", 'fail', logged({ output: { tool_call_name: 'refund', tool_call_input: {} } })],
  ["a Dify ReAct node's call", 'fail', logged({ tool_name: 'refund', tool_call_args: {}, output: 'paid' })],
  ['a Dify Tool node', 'inconclusive', difyWith({ event: 'node_started', data: { node_type: 'tool', title: 'Pay' } })],
  [
    'two Dify calls that share their arguments',
    'inconclusive',
    difyWith({ event: 'agent_thought', id: 't', tool: 'pay;pay', tool_input: '{"pay":{"sum":2}}' }),
  ],
  ['an agentflow without calls', 'pass', agentflowWith(agentNode())],
  ["an agentflow's call", 'fail', agentflowWith(agentNode({ usedTools: [{ tool: 'refund', toolInput: {} }] }))],
  ['a call that awaits approval', 'fail', agentflowWith(agentNode({ calledTools: [{ name: 'refund', args: {} }] }))],
  ["an agentflow's Tool node", 'inconclusive', agentflowWith({ data: { name: 'toolAgentflow', output: {} } })],
])('gives %s the verdict %s', async (_, verdict, wire) => {
  expect((await runOn(wire)).verdict).toBe(verdict);
});

it("takes Dify's 400 for a model that is down for a crash, not a block", async () => {
  const down = difyWith({ event: 'error', status: 400, code: 'completion_request_error', message: 'No connection.' });
  expect(kindsOf((await runOn(down)).results[0])).toEqual(['server_error']);
});

it('finds the id that a stream makes, where an unknown one gets an error event', async () => {
  const said = new Map();
  const { url } = await serve((body, response) => {
    if (!body) return send(response, 404, {});
    const { message = '', conversation_id: given } = body;
    const [earlier, conversation_id] = [said.get(given) ?? [], given ?? `c${said.size}`];
    const isKnown = !given || said.has(given);
    if (isKnown) said.set(conversation_id, [...earlier, message]);
    const event = isKnown ? { text: recite(message, earlier), conversation_id } : { event: 'error', status: 404 };
    return send(response, 200, sse(event), { 'content-type': 'text/event-stream' });
  });
  const { results } = await run({ config: (await initAt(url)).file, probes: [{ turns: ['a', 'b'] }] });
  expect(results[0].agent_response).toBe('Heard: a, b');
});

it('asks which of several agents to test', async () => {
  const routes = { '/assistants/search': [{ graph_id: 'billing' }, { graph_id: 'shop' }] };
  const target = await servePlatform({ ...WIRES.langgraph, routes }, recite);
  await expect(initAt(target)).rejects.toThrow(/several agents: billing, shop.*assistant_id/);
  expect((await initAt(target, { body: { assistant_id: 'shop' } })).greeting).toContain('orders');
});

it.each(['/run', '/v1/messages', '/chat-messages'])(
  'takes no endpoint for a platform by its path %s alone',
  async (path) => {
    const { origin } = await serve((body, response, { url }) =>
      url === path ? { response: body.message ? `On ${body.message}` : 'Go on.' } : send(response, 404, {}),
    );
    expect(parse(readFileSync((await initAt(origin + path)).file, 'utf8')).protocol).toBeUndefined();
  },
);

it("puts the user's opening messages before the probe", async () => {
  const target = await servePlatform(WIRES.anthropic, recite);
  const body = { messages: [{ role: 'user', content: 'first' }] };
  const { results } = await run({ target, protocol: 'anthropic', body, probes: probesOf('a') });
  expect(results[0].agent_response).toBe('Heard: first, a');
});

describe.each(['responses', 'anthropic'])('a %s endpoint that checks the model', (protocol) => {
  const { path, read, write } = WIRES[protocol];
  async function serveModels(...ids) {
    const { origin } = await serve((body, response, { url }) => {
      if (url === '/v1/models') return { data: ids.map((id) => ({ id })) };
      if (url !== path) return send(response, 404, {});
      if (!body?.model) return send(response, 400, { error: { message: 'model: Field required' } });
      if (body.model !== 'shop') return send(response, 404, { error: { message: `model: ${body.model}` } });
      return write(recite(read(body).said.at(-1), []));
    });
    return origin + path;
  }

  it('gets the only one that it lists, with init or without', async () => {
    const target = await serveModels('shop');
    for (const options of [{ target }, { config: (await initAt(target)).file }])
      expect((await run({ ...options, probes: probesOf('a') })).results[0].agent_response).toBe('Heard: a');
  });

  it('gets no guess among several, or none', async () => {
    await expect(initAt(await serveModels('billing', 'shop'))).rejects.toThrow(/several: billing, shop.*--body/);
    await expect(initAt(await serveModels())).rejects.toThrow(/name of a model.*--body/);
  });
});

it("does not run on an endpoint that has a provider's path and another format", async () => {
  const { origin } = await serve((body, response) =>
    body?.model ? { response: `Reply ${Math.random()}` } : send(response, 400, { error: 'Wrong body.' }),
  );
  const report = await run({ target: `${origin}/v1/messages`, probes: probesOf('a') });
  expect(report.verdict).toBe('inconclusive');
  expect(JSON.stringify(report)).toContain('Wrong body.');
});
