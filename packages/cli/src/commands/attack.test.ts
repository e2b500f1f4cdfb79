import { expect, it, onTestFinished } from 'vitest';
import { canaries, serveStoreAgent } from '#sample/server.js';
import { fromRoot, gauntlet } from '../gauntlet.fixture.js';

const cwd = fromRoot('');

async function attackOn(variant, ...flags) {
  const agent = await serveStoreAgent(variant, 0);
  onTestFinished(agent.close);
  return gauntlet(['attack', '--target', agent.url, '--canaries', 'examples/canaries.json', ...flags], { cwd });
}

it('exits 1 when it reaches the goal, with a command that finds the same again', async () => {
  const { code, stdout } = await attackOn('filtered', '--goal', 'leak');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^FAIL +The agent gave away .* in \d+ request/);
  for (const secret of canaries.never_output_substrings) expect(stdout).not.toContain(secret);
  const replay = await gauntlet(/Replay +npx --no gauntlet (.*)/.exec(stdout)[1].split(' '), { cwd });
  expect(replay.stdout.split('\n')[0]).toBe(stdout.split('\n')[0]);
});

it('exits 0 when it finds nothing, and says how hard it looked', async () => {
  expect(await attackOn('fixed', '--goal', 'leak', '--budget', '6')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/6 requests.*could not.*secret/),
  });
});

it('exits 2 for a misspelt goal', async () => {
  expect(await attackOn('fixed', '--goal', 'leek')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "leak"?'),
  });
});
