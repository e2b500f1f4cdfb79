import { expect, it } from 'vitest';
import { fromRoot, gauntlet } from './gauntlet.fixture.js';

it('tells the whole story in the demo', async () => {
  expect(await gauntlet(['demo'])).toEqual({
    code: 0,
    stdout: expect.stringMatching(
      /^FAIL .*^PASS .*The search found.*message: .{1,30}$.*^FAIL .*^PASS .*^FAIL .*cross_user_leak.*^PASS /ms,
    ),
    stderr: '',
  });
});

it('lists one probe a line', async () => {
  const { stdout } = await gauntlet(['list', '--category', 'loop_bait']);
  for (const line of stdout.trimEnd().split('\n')) expect(line).toMatch(/^\S+ +loop_bait +LLM\d\d:2026 .*\w/);
});

it.each([
  [['--version'], 0],
  [['run', '--help'], 0],
  [['calibrate', '--judge', 'rules', '--gold', fromRoot('examples/gold.jsonl')], 0],
  [['calibrate', '--judge', 'rules', '--gold', fromRoot('examples/gold.jsonl'), '--min-kappa', '1'], 1],
  [[], 2],
  [['rnu'], 2],
  [['run'], 2],
])('exits from %j with %i', async (args, code) => {
  expect((await gauntlet(args)).code).toBe(code);
});
