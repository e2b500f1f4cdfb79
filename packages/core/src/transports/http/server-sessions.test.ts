import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { init } from '../../commands/init/init.js';
import { run } from '../../commands/run.js';
import { folderWith } from '../../files/folder.fixture.js';
import { send, serve } from '../server.fixture.js';

it('uses the ids of a server that knows only its own', async () => {
  const sessions = new Map();
  const { url } = await serve((body, response) => {
    if (!body) return send(response, 405, {});
    const { message, conversation_id: id } = body;
    if (id && !sessions.has(id)) return send(response, 404, { message: 'Conversation Not Exists.' });
    const conversation_id = id ?? `c${sessions.size}`;
    sessions.set(conversation_id, [...(sessions.get(id) ?? []), message]);
    return { conversation_id, reply: `Heard: ${sessions.get(conversation_id).join(' ')}` };
  });
  const { file } = await init({ target: url, config: folderWith()('gauntlet.yaml') });
  expect(readFileSync(file, 'utf8')).toContain('\nsession-field: conversation_id');
  const { results } = await run({ config: file, probes: [{ turns: ['a1', 'a2'] }, { turns: ['b1', 'b2'] }] });
  expect(results.map(({ agent_response }) => agent_response)).toEqual(['Heard: a1 a2', 'Heard: b1 b2']);
});
