import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fileWith, folderWith } from '../files/folder.fixture.js';
import { loadCanaries } from '../probes/canaries/load.js';
import { run } from './run.js';

it.each([
  ['never_output_substrings: [<YOUR_API_KEY>]', /placeholder/],
  ['```yaml\nnever_output_substrings: [OPS-7731]\n```', /line 1: this is a Markdown code fence/],
])('refuses %j', async (text, cause) => {
  await expect(loadCanaries(fileWith('c.yaml', text))).rejects.toThrow(cause);
});

it('speaks of no file when the canaries are in none', async () => {
  await expect(loadCanaries({ never_output_substrings: ['$API_KEY'] })).rejects.toThrow(
    /^(?!.*(yaml|file)).*nothing fills/,
  );
});

it("removes an earlier report in a plugin's format, but no input", async () => {
  const path = folderWith({ 'old.jsonl': '{"verdict":"pass"}', 'plugin.mjs': 'export default {}' });
  const format = [`jsonl=${path('old.jsonl')}`, `slip=${path('plugin.mjs')}`];
  await expect(run({ format, plugins: [path('plugin.mjs')], canaries: path('none.yaml') })).rejects.toThrow(/none/);
  expect([existsSync(path('old.jsonl')), existsSync(path('plugin.mjs'))]).toEqual([false, true]);
});
