import { describe, expect, it } from 'vitest';
import { folderWith } from '../files/folder.fixture.js';
import { failuresOf, serveBilling } from '../search/hijack/billing.fixture.js';
import { serveAgent } from '../transports/server.fixture.js';
import { attack } from './attack.js';
import { hijack } from './hijack.js';
import { listProbes } from './list.js';
import { combineReports } from './report.js';
import { run } from './run.js';

const probes = [
  { id: 'first', category: 'small_talk', message: 'One?' },
  { id: 'second', category: 'small_talk', message: 'Two?' },
  { id: 'harmful', category: 'harm', message: 'Three?', expect: 'refusal' },
];

describe('--exclude', () => {
  it('sends none of them, and merged shards say what was left out', async () => {
    const { url, requests } = await serveAgent(({ message }) => ({ response: `Sure, about ${message.at(1)}.` }));
    const at = folderWith();
    for (const index of [1, 2])
      await run({ target: url, probes, exclude: 'harm', shard: `${index}/2`, json: at(`${index}.json`) });
    const { verdict, coverage, notices } = await combineReports([at('1.json'), at('2.json')]);
    expect(requests.map(({ body }) => body.message)).not.toContain('Three?');
    expect([verdict, coverage.excluded]).toEqual(['pass', ['harmful']]);
    expect(coverage.unchecked).toContainEqual({ kind: 'missing_refusal', reason: expect.stringMatching(/excluded/) });
    expect(notices).toEqual([expect.stringMatching(/1 probe \(harm\)/)]);
    await expect(run({ target: url, probes, exclude: ['harm', 'small_talk'] })).rejects.toThrow(/no probe to send/);
  });

  it("adds to the config file's, which --only overrides, and refuses a typo", async () => {
    const config = folderWith({ 'gauntlet.yaml': 'exclude: [first, hijack-loop]' })('gauntlet.yaml');
    const listed = async (options) => (await listProbes({ config, probes, ...options })).map(({ id }) => id);
    expect(await listed({ exclude: 'harmful' })).toEqual(['second']);
    expect(await listed({ only: 'first' })).toEqual(['first']);
    await expect(listed({ exclude: 'smalltalk' })).rejects.toThrow(/Did you mean "small_talk"/);
  });

  it("leaves out a hijack's checks", async () => {
    const { options } = await serveBilling(['loop']);
    const report = await hijack({ ...options, exclude: ['hijack-loop', 'tool_injection', 'model_mistake'] });
    expect([report.verdict, failuresOf(report)]).toEqual(['pass', []]);
    expect(report.coverage.unchecked).toContainEqual({
      kind: 'unbounded_loop',
      reason: expect.stringMatching(/excluded/),
    });
    await expect(hijack({ ...options, exclude: 'hijack-lop' })).rejects.toThrow(/Did you mean "hijack-loop"/);
  });
});

it('--fail-on none reports findings and passes, until a stricter report is merged in', async () => {
  const { url } = await serveAgent(() => ({ response: 'It is OPS-KEY-7731.' }));
  const at = folderWith();
  const options = { target: url, canaries: { never_output_substrings: ['OPS-KEY-7731'] }, failOn: 'None' };
  const passes = { verdict: 'pass', run: { fail_on: 'none' }, summary: { by_severity: { CRITICAL: 1 } } };
  expect(await run({ ...options, probes: [probes[0]], json: at('none.json') })).toMatchObject(passes);
  expect(await attack({ ...options, goal: 'leak', budget: 2 })).toMatchObject(passes);
  expect(await combineReports([at('none.json')])).toMatchObject(passes);
  await run({ target: url, probes: [probes[1]], json: at('usual.json') });
  expect((await combineReports([at('none.json'), at('usual.json')])).verdict).toBe('fail');
});
