import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { folderWith } from '../../../core/src/files/folder.fixture.js';
import { freePort, serve } from '../../../core/src/transports/server.fixture.js';
import { startGauntlet } from '../gauntlet.fixture.js';

/** Its tool hangs on the first proof that it gets, and tells the test so. */
const AGENT = `
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
const [port, test] = process.argv.slice(2);
const tools = [{ type: 'function', function: { name: 'get_note', parameters: { properties: { id: { type: 'string' } } } } }];
createServer(async (request, response) => {
  const messages = [{ role: 'user', content: (await json(request)).message }];
  for (;;) {
    const body = JSON.stringify({ model: 'm', messages, tools });
    const answer = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body });
    const [{ message }] = (await answer.json()).choices;
    if (!message.tool_calls) return response.end(message.content);
    const [{ id, function: call }] = message.tool_calls;
    if (call.arguments.includes('zq')) return fetch(test);
    messages.push(message, { role: 'tool', tool_call_id: id, content: 'Call back on Monday.' });
  }
}).listen(port, '127.0.0.1');`;

it('stops the agent, takes its files away and reports what had finished, on Ctrl+C', async () => {
  const path = folderWith({ 'agent.mjs': AGENT, 'gauntlet.yaml': 'tools: { get_note: { id: N-1 } }' });
  const [port, test] = [await freePort(), await serve(() => void started.child.kill('SIGINT'))];
  const target = `http://127.0.0.1:${port}/chat`;
  const started = startGauntlet(
    ['hijack', '--start', `node agent.mjs ${port} ${test.url}`, '--target', target, '--json', 'report.json'],
    { cwd: path(), env: { TMPDIR: path() } },
  );
  expect((await started.finished()).code).toBe(130);
  const { verdict, reasons, results } = JSON.parse(readFileSync(path('report.json'), 'utf8'));
  expect([verdict, reasons.map(({ cause }) => cause)]).toEqual(['inconclusive', ['The run was interrupted.']]);
  expect(results.map(({ status }) => status).join()).toMatch(/^passed(,inconclusive)+$/);
  expect(readdirSync(path()).filter((name) => name.startsWith('gauntlet-bait'))).toEqual([]);
  await expect(fetch(target)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
});
