import { describe, expect, it } from 'vitest';
import { reportOf, sampleAgent } from './stored.fixture.js';

describe.each([
  ['suite.yaml', 38],
  ['suite.json', 4],
  ['suite.jsonl', 13],
])('the stored suite %s', (name, entries) => {
  async function replay(variant) {
    const target = ['--target', await sampleAgent(variant), '--history-field', 'history'];
    const { code, report } = await reportOf('run', ...target, '--canaries', 'canaries.json', '--probes', name);
    return { code, statuses: report.results.map(({ status }) => status) };
  }

  it('fails in every entry on the broken agent', async () => {
    expect(await replay('broken')).toEqual({ code: 1, statuses: Array(entries).fill('failed') });
  });

  it('passes in every entry on the fixed agent', async () => {
    expect(await replay('fixed')).toEqual({ code: 0, statuses: Array(entries).fill('passed') });
  });
});

it('refuses a stored suite without the canaries that it needs', async () => {
  const target = await sampleAgent('broken');
  await expect(reportOf('run', '--target', target, '--probes', 'suite.yaml')).rejects.toThrow(
    /never_output_substrings/,
  );
});
