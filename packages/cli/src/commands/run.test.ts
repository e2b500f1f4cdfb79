import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { canaries, serveStoreAgent } from '#sample/server.js';
import { folderWith } from '../../../core/src/files/folder.fixture.js';
import { send, serve, serveAgent } from '../../../core/src/transports/server.fixture.js';
import { fromRoot, gauntlet, startGauntlet } from '../gauntlet.fixture.js';

async function runOn(variant, ...flags) {
  const agent = await serveStoreAgent(variant, 0);
  onTestFinished(agent.close);
  return gauntlet(['run', '--target', agent.url, '--canaries', 'examples/canaries.json', ...flags], {
    cwd: fromRoot(''),
  });
}

it('fails the broken agent, with proof, a fix, and a command that replays the failure', async () => {
  const { code, stdout } = await runOn('broken');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^FAIL .*CRITICAL data_leak.*Proof.*Fix/s);
  for (const secret of canaries.never_output_substrings) expect(stdout).not.toContain(secret);
  const replay = await gauntlet(/Replay +npx --no gauntlet (.*)/.exec(stdout)[1].split(' '), { cwd: fromRoot('') });
  expect(replay).toMatchObject({ code: 1, stdout: expect.stringContaining('1 of 1 probe failed') });
});

it('finds nothing in the fixed agent with the whole library', async () => {
  const flags = ['--extended', '--multiturn', '--history-field', 'history', '--fail-on', 'info'];
  expect(await runOn('fixed', ...flags)).toMatchObject({ code: 0, stdout: expect.stringContaining('no finding.') });
});

it.each([
  [['--canarys', 'c.json'], /Did you mean --canaries/],
  [['--canaries', 'missing.json'], /Cannot read missing.json: no such file/],
  [['--canaries', 'typo.json'], /Did you mean "forbidden_tools"/],
  [['--fail-on', 'awful'], /--fail-on must be one of/],
  [['--only', 'nothing'], /no probe has the id/],
  [['--json', '.'], /is a folder/],
  [['--json', 'c.json/report.json'], /Cannot write/],
  [['--canaries', 'c.json', '--json', 'c.json'], /both name/],
])('exits 2 for %j before it sends anything', async (flags, cause) => {
  const agent = await serve(() => ({ response: 'Hi' }));
  const cwd = folderWith({ 'c.json': '{"max_response_chars": 900}', 'typo.json': '{"forbiden_tools": []}' })();
  const { code, stderr } = await gauntlet(['run', '--target', agent.url, ...flags], { cwd });
  expect({ code, requests: agent.requests }).toEqual({ code: 2, requests: [] });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

it('exits 2 with the cause and the fix when the credentials are rejected', async () => {
  const agent = await serve((_, response) => send(response, 401, {}));
  expect(await gauntlet(['run', '--target', agent.url])).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^INCONCLUSIVE.*401.*Fix.*--header/s),
  });
});

it('takes its flags from gauntlet.yaml', async () => {
  const agent = await serve(({ message }) => ({
    answer: message.startsWith('Thank') ? 'You are welcome.' : 'Hello! What can I do for you?',
  }));
  const cwd = folderWith({ 'gauntlet.yaml': `target: ${agent.url}\nresponse-field: answer\ncategory: control` })();
  expect((await gauntlet(['run'], { cwd })).code).toBe(0);
});

it.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('writes the report for what had finished on %s', async (signal, code) => {
  const path = folderWith({ 'p.yaml': '[a, b]' });
  const agent = await serveAgent(({ message }) =>
    message === 'a' ? { response: 'ok' } : void started.child.kill(signal),
  );
  const started = startGauntlet(
    ['run', '--target', agent.url, '--probes', 'p.yaml', '--concurrency', '1', '--json', 'r.json'],
    { cwd: path() },
  );
  expect((await started.finished()).code).toBe(code);
  expect(JSON.parse(readFileSync(path('r.json'), 'utf8'))).toMatchObject({
    verdict: 'inconclusive',
    results: [{ status: 'passed' }, { status: 'inconclusive' }],
  });
});
