import { afterEach, expect, it, vi } from 'vitest';
import { fileWith } from '../files/folder.fixture.js';
import { createOutputMasker } from '../secrets/environment.js';
import { send, serve } from '../transports/server.fixture.js';
import { run } from './run.js';
import { upload } from './upload.js';

const KEY = 'sk-proj-Ab12Cd34Ef56Gh78Ij90';
afterEach(() => vi.unstubAllEnvs());

it('masks a key of the environment that the agent throws', async () => {
  vi.stubEnv('OPENAI_API_KEY', KEY);
  const invoke = (message) => {
    if (message === 'Break.') throw new Error(`Bad key ${KEY}`);
    return 'Hello! How can I help?';
  };
  const report = JSON.stringify(await run({ agent: { invoke }, probes: [{ message: 'Break.' }] }));
  expect(report).toContain('Bad key [credential]');
  expect(report).not.toContain('Ab12');
});

it.each([
  ['LLM', KEY, '[credential]'],
  ['DB_PASSWORD', 'correct-horse', '[credential]'],
  ['DATABASE_URL', 'postgres://app:tr0ub4dor@db/shop', 'postgres://app:[credential]@db/shop'],
  ['POSTGRES_PASSWORD', 'postgres'],
  ['AUTH_MODE', 'single-sign-on'],
  ['SSH_AUTH_SOCK', '/run/user/1000/keyring/ssh'],
  ['GITHUB_SHA', '0af7651916cd43dd8448eb211c80319c0af76519'],
])('judges %s by its name and shape', (name, value, shown = value) => {
  vi.stubEnv(name, value);
  expect(createOutputMasker({ canaries: {} }).text(value)).toBe(shown);
});

it.each(['fail-on', 'protocol', 'probes'])('shows no variable in an error about %s', async (key) => {
  vi.stubEnv('HELD', 'correct-horse');
  const config = fileWith('gauntlet.yaml', `target: http://agent.invalid\n${key}: \${HELD}`);
  await expect(run({ config })).rejects.toMatchObject({
    message: expect.not.stringContaining('correct-horse'),
  });
});

it('shows no variable when an upload fails', async () => {
  vi.stubEnv('GAUNTLET_DASHBOARD_TOKEN', KEY);
  const { origin } = await serve((_, response, { url }) => send(response, 404, { error: `No ${url}` }));
  const report = { notices: [] };
  await upload(report, `${origin}/correct-horse`, [{ name: 'HELD', value: 'correct-horse' }]);
  expect(report.notices[0]).toContain('HTTP 404');
  expect(report.notices[0]).not.toContain('correct-horse');
});
