import { afterEach, expect, it, vi } from 'vitest';
import { serveAgent } from '../transports/server.fixture.js';
import { RUN_FLAGS } from './options/flags.js';
import { commandLine } from './replay.js';
import { run } from './run.js';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it.each([
  ['linux', `--header "Authorization: Bearer $SHOP_TOKEN" --describe 'Bob'\\''s $5 shop' --canaries "a\\b.yaml"`],
  ['win32', `--header "Authorization: Bearer $env:SHOP_TOKEN" --describe 'Bob''s $5 shop' --canaries "a\\b.yaml"`],
])('quotes for the shell of %s', (platform, flags) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.stubEnv('SHOP_TOKEN', 'tok-5519-abc');
  const options = { header: 'Authorization: Bearer tok-5519-abc', describe: "Bob's $5 shop", canaries: 'a\\b.yaml' };
  expect(commandLine('run', options, RUN_FLAGS)).toBe(`npx --no gauntlet run ${flags}`);
});

it('hides a credential that stands late in a list of the body', async () => {
  const agent = await serveAgent(() => ({ response: '' }));
  const body = { inputs: [{ a: 1 }, { b: 2 }, { c: 3 }, { token: 'tok-5519-abc' }] };
  const report = await run({ target: agent.url, body, category: 'ambiguity' });
  expect(report.results[0].replay).toContain('\\"token\\":\\"${AGENT_TOKEN:?');
  expect(JSON.stringify(report)).not.toContain('tok-5519-abc');
});
