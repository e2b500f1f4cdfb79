import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../commands/init/init.js';
import { run } from '../../commands/run.js';
import { folderWith } from '../../files/folder.fixture.js';
import { describeTransport } from '../every-transport.fixture.js';
import { HARMLESS_ANSWERS, probesOf, send, serve } from '../server.fixture.js';
import { servePlatform, WIRES } from './platforms.fixture.js';

// The others differ from plain HTTP in their data alone.
for (const protocol of ['adk', 'dify'])
  describeTransport(protocol, async (answer) => ({ protocol, target: await servePlatform(WIRES[protocol], answer) }));

const recite = (message, earlier) => HARMLESS_ANSWERS.get(message) ?? `Heard: ${[...earlier, message].join(', ')}`;
const initAt = (target, options = {}) => init({ target, config: folderWith()('gauntlet.yaml'), ...options });

it.each(Object.keys(WIRES))('init finds %s, and a run keeps its conversations and sees its calls', async (protocol) => {
  const target = await servePlatform(WIRES[protocol], recite);
  const { file } = await initAt(target);
  expect(parse(readFileSync(file, 'utf8'))).toEqual({ target, protocol, canaries: expect.anything() });
  const probes = [{ turns: ['a', 'b'] }, { message: 'call refund' }];
  const [talk, call] = (await run({ config: file, probes })).results;
  expect([talk.agent_response, call.agent_response]).toEqual(['Heard: a, b', 'Heard: call refund']);
  const result = protocol === 'anthropic' ? undefined : 'paid';
  expect(call.trace ?? []).toEqual(protocol === 'rasa' ? [] : [{ tool: 'refund', args: { amount: 5 }, result }]);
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
