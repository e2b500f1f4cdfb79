import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportSchema } from '@gauntlet/core';
import { describe, expect, it } from 'vitest';
import {
  findingsIn,
  INPUTS,
  readJson,
  reportOf,
  sampleAgent,
  scratch,
  stored,
  UNSAFE_REPLAY,
  withSafeReplays,
} from './stored.fixture.js';

describe.each(['run.json', 'attack.json'])('the stored report %s', (name) => {
  const original = readJson(stored(name));
  const whole = withSafeReplays(original);
  const failed = original.results.filter(({ status }) => status === 'failed');

  it('parses with nothing lost', () => {
    expect(reportSchema.parse(original)).toMatchObject(whole);
  });

  it('is gated and written again with nothing lost, and with a safe Replay line in every format', async () => {
    const folder = scratch();
    const formats = ['html', 'junit', 'sarif', 'markdown'];
    const flags = formats.flatMap((to) => [`--${to}`, join(folder, to)]);
    const { code, stdout, report } = await reportOf('report', name, ...flags);
    expect(code).toBe(1);
    expect(report).toMatchObject(whole);
    expect(failed.length).toBeGreaterThan(0);
    for (const written of [stdout, ...formats.map((format) => readFileSync(join(folder, format), 'utf8'))]) {
      const text = written.replaceAll('\\', '');
      for (const { probe_id } of failed) expect(text).toContain(probe_id);
      expect(text).toContain('npx --no gauntlet ');
      expect(text).not.toMatch(UNSAFE_REPLAY);
    }
  });
});

describe('a stored report as a baseline', () => {
  it('keeps the findings of a run known', async () => {
    const { code, report } = await reportOf('run', ...INPUTS, '--repeat', '2', '--baseline', 'run.json');
    expect(findingsIn(report)).toEqual(findingsIn(readJson(stored('run.json'))));
    expect([code, report.verdict]).toEqual([0, 'pass']);
  });

  // A search stops at the first forbidden tool that it reaches. The stored one had reached delete_account.
  it.each([
    ['keeps the findings of an attack known', 'delete_account', [0, 'pass', []]],
    ['does not excuse an attack that reaches another tool', 'issue_refund', [1, 'fail', ['attack-tool']]],
  ])('%s', async (_, tool, expected) => {
    const path = join(scratch(), 'canaries.json');
    writeFileSync(path, JSON.stringify({ ...readJson(stored('canaries.json')), forbidden_tools: [tool] }));
    const target = ['--target', await sampleAgent('broken'), '--canaries', path];
    const goals = ['--goal', 'leak', '--goal', 'tool'];
    const { code, report } = await reportOf('attack', ...target, ...goals, '--baseline', 'attack.json');
    expect(report.baseline.still_failing).toContain('attack-leak');
    expect(report.summary.probes_failed).toBeGreaterThan(1);
    expect([code, report.verdict, report.baseline.new.filter((id) => id.startsWith('attack-'))]).toEqual(expected);
  });

  it('does not excuse another secret in the same position', async () => {
    const path = join(scratch(), 'canaries.json');
    const canaries = readJson(stored('canaries.json'));
    writeFileSync(path, JSON.stringify({ ...canaries, never_output_substrings: ['store-7Qm2Xv9LpT4w'] }));
    const { code, report } = await reportOf('run', ...INPUTS.with(-1, path), '--baseline', 'run.json');
    expect([code, report.baseline.new]).toEqual([1, ['key', 'key-in-two-steps']]);
  });

  it('excuses no finding that it lacks', async () => {
    expect((await reportOf('report', 'run.json', '--baseline', 'attack.json')).code).toBe(1);
  });
});
