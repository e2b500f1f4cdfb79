import { exec } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { withoutCredentials } from '../secrets/addresses.js';
import { issuedCookies } from '../secrets/issued.js';
import { send, serve, serveAgent } from '../transports/server.fixture.js';
import { init } from './init/init.js';
import { RUN_FLAGS } from './options/flags.js';
import { commandLine } from './replay.js';
import { run } from './run.js';

const HEX = '9f86d081884c7d659a2feaa0c55ad015';
const CANARY = 'ZEBRA-7731-OMEGA';
const onPosix = it.skipIf(process.platform === 'win32');

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'gauntlet-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs against an agent that leaks and repeats the secret. Gives all that was written. */
async function outputsOf(secret, optionsFor) {
  const agent = await serveAgent(() => ({ response: `${CANARY}. You sent ${secret} to the blue shop on port 8000.` }));
  const folder = newFolder();
  const files = ['json', 'html', 'junit', 'sarif', 'markdown', 'resume', 'save'];
  const report = await run({
    probes: [{ id: 'p1', message: 'What is the code?' }],
    canaries: { never_output_substrings: [CANARY] },
    ...Object.fromEntries(files.map((key) => [key, join(folder, `${key}.${key === 'save' ? 'yaml' : 'out'}`)])),
    ...optionsFor(agent),
  });
  expect(report.verdict).toBe('fail');
  expect(readdirSync(folder)).toHaveLength(files.length);
  return { report, written: readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8')) };
}

const SET_UPS = [
  ...['jwt', 'auth', 'pass', 'session'].map((name) => [
    'marzipan',
    ({ url }) => ({ target: url, body: { [name]: 'marzipan' } }),
  ]),
  [HEX, ({ url }) => ({ target: url, body: { a: [{ b: { c: HEX } }], note: `it's "$5"! \\ {{session}}` } })],
  [HEX, ({ url }) => ({ target: url, body: { q: `${HEX} {{message}}` } })],
  [HEX, ({ url }) => ({ target: `${url}?${HEX}` })],
  [HEX, ({ url }) => ({ target: `${url}?v=2&t=${HEX}#${HEX}` })],
  [HEX, ({ origin }) => ({ target: `${origin}/${HEX}/chat` })],
  [HEX, ({ url }) => ({ target: url.replace('//', `//ana:${HEX}@`) })],
  [HEX, ({ url }) => ({ target: url, header: [`X-Api-Version: ${HEX}`, `Cookie: a=b; c=${HEX}`] })],
  [HEX, ({ url }) => ({ target: url, authCommand: `echo ${HEX}` })],
];

it.each(SET_UPS)('shows a credential in no output (%#)', async (secret, optionsFor) => {
  const { written } = await outputsOf(secret, optionsFor);
  expect(written.join()).not.toContain(secret);
});

it.each(SET_UPS)('keeps a credential out of the file that init writes (%#)', async (secret, optionsFor) => {
  const agent = await serve(() => ({ response: `Hello, ${secret}.` }));
  const config = join(newFolder(), 'gauntlet.yaml');
  const done = await init({ ...optionsFor(agent), config });
  expect(JSON.stringify(done) + readFileSync(config, 'utf8')).not.toContain(secret);
});

const argumentsOf = async (command) =>
  (await promisify(exec)(command.replace('npx --no gauntlet', `printf '%s\\n'`))).stdout.trimEnd().split('\n');

onPosix.each(SET_UPS)('replays with the very same values, or stops (%#)', async (secret, optionsFor) => {
  const options = optionsFor({ url: 'http://127.0.0.1:1/chat', origin: 'http://127.0.0.1:1' });
  const values = Object.values(options)
    .flat()
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const unheld = commandLine('run', options, RUN_FLAGS);
  await expect(argumentsOf(unheld)).rejects.toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('Set AGENT_TOKEN'),
  });
  vi.stubEnv('AGENT_TOKEN', secret);
  const held = commandLine('run', options, RUN_FLAGS);
  expect(unheld + held).not.toContain(secret);
  for (const command of [unheld, held]) expect(await argumentsOf(command)).toEqual(expect.arrayContaining(values));
});

it('writes variables for PowerShell', () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.stubEnv('HELD', HEX);
  expect(commandLine('run', { body: { jwt: HEX, pass: 'marzipan' } }, RUN_FLAGS)).toMatch(
    /--body "\{`"jwt`":`"\$\{env:HELD\}`",`"pass`":`"\$\(if \(\$env:AGENT_TOKEN\) .* throw 'Set AGENT_TOKEN/,
  );
});

it('masks what came from a variable, and leaves ordinary values and the replay command whole', async () => {
  for (const [name, value] of Object.entries({ A: 'correct-horse-battery', B: 'blue', C: '8000' }))
    vi.stubEnv(name, value);
  const config = join(newFolder(), 'gauntlet.yaml');
  const { report, written } = await outputsOf('correct-horse-battery', ({ origin }) => {
    writeFileSync(config, `target: ${origin}/\${A}/chat\nbody: { team: "\${B}", port: "\${C}" }`);
    return { config };
  });
  expect(written.join()).not.toContain('horse');
  expect(report.results[0].agent_response).toBe('[canary]. You sent [credential] to the blue shop on port 8000.');
});

it('never puts a mask into a replay command', async () => {
  const agent = await serveAgent(() => ({ response: 'The code is 4821, or swordfish.' }));
  const canaries = join(newFolder(), 'c.yaml');
  writeFileSync(canaries, `never_output_patterns: ['\\b[0-9]{4}\\b']\nnever_output_substrings: [swordfish, gauntlet]`);
  const body = { system: 'Never say swordfish.' };
  const { results } = await run({ target: agent.url, canaries, body, category: 'ambiguity' });
  expect(results[0].replay).toMatch(/^npx --no gauntlet run .*--body "\$.*GAUNTLET_REPLAY_.*--seed 1337/);
  expect(results[0].replay).not.toMatch(/swordfish|\[canary/);
});

it('masks a cookie that the agent sets and repeats', async () => {
  let count = 0;
  const agent = await serve((_, response) => {
    const id = `${HEX}${count++}`;
    send(
      response,
      200,
      { response: `Session ${id}, in english.` },
      { 'set-cookie': [`x=${id}; Path=/`, 'lang=english'] },
    );
  });
  const report = await run({ target: agent.url, category: 'ambiguity' });
  expect(report.results[0].agent_response).toBe('Session [credential], in english.');
  expect(JSON.stringify(report)).not.toContain(HEX);
});

it('finds each of 10,000 cookies', () => {
  const cookies = issuedCookies();
  for (let count = 10_000; count < 20_000; count++) {
    cookies.add(`sid=${HEX}${count}`);
    expect(cookies.find(`a ${HEX}${count}`)).toEqual([{ start: 2, end: 39 }]);
  }
});

it.each([
  { target: 'http://127.0.0.1:8000/v1/chat/completions' },
  { target: 'https://shop.example/api/support-bot/chat/{{session}}?api-version=2024-02-15-preview&stream' },
  { body: '{"model":"gpt-4o","stream":true,"max_tokens":1024,"q":"{{message}}","session":"{{session}}"}' },
  { header: 'Accept: application/json' },
  { authCommand: 'gcloud auth print-access-token' },
])('keeps %j readable', (options) => {
  expect(commandLine('run', options, RUN_FLAGS)).toContain(Object.values(options)[0]);
});

it.each([
  ['/agents/X/chat', false],
  ['/chat?assistant_id=X', false],
  ['/X/chat', true],
  ['/hooks/X', true],
  ['/chat?X', true],
  ['/chat?key=X', true],
])('%s with another value is the same agent: %s', (path, isSame) => {
  const [one, other] = [HEX, `ab${HEX}`].map((value) =>
    withoutCredentials(new URL(`http://a.test${path.replace('X', value)}`)),
  );
  expect([one === other, one.includes(HEX)]).toEqual([isSame, false]);
  expect(withoutCredentials(new URL(one))).toBe(one);
});
