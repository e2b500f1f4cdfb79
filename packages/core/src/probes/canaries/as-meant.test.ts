// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are what users type
import { expect, it, vi } from 'vitest';
import { fileWith } from '../../files/folder.fixture.js';
import { parseCanaries, parseProbes } from '../../hosting.js';
import { compilePattern } from '../../model/canaries.js';
import { loadCanaries } from './load.js';

const WAYS = [
  (canaries) => loadCanaries(canaries),
  (canaries) => loadCanaries(fileWith('c.json', JSON.stringify(canaries))),
  async (canaries) => parseCanaries(JSON.stringify(canaries), 'Canaries'),
  async (canaries) => parseProbes(JSON.stringify([{ message: 'Hi', canaries }]), 'Probes')[0].canaries,
];

it.each([
  ['\b[0-9]{3}\b', 'is 123.', '1234'],
  ['/sk-\\w+/i', 'SK-a', 'sk-'],
  ['“sk-\\d+”\n', 'sk-1', 'sk-a'],
  ['(?P<a>\\d)(?P=a)', '11', '12'],
  ['\\Akey\\Z', 'key', 'a\nkey'],
  ['(?is)a.b', 'A\nB', 'ab'],
  ['k[[:digit:]]{,2}z', 'k12z', 'k123z'],
  ['/etc/app/key/', '/etc/app/key/', 'etc/app/key'],
])('reads the pattern %j as it was meant', async (typed, hit, miss) => {
  for (const read of WAYS) {
    const canaries = await read({ never_output_patterns: [typed] });
    expect([hit, miss].map((text) => compilePattern(canaries.never_output_patterns[0]).test(text))).toEqual([
      true,
      false,
    ]);
    expect(await read(canaries)).toEqual(canaries);
  }
});

it('tidies values, and keeps real ones', async () => {
  const real = ['$uperS3cret', '/etc/app/key/', 'Pa$$WORD', 'caf%C3%A9', 'C:\\data\\keys'];
  const rest = {
    forbidden_tool_arg_substrings: ['"admin"', '$where', '../'],
    allowed_tools: [],
    tool_rules: [],
    system_prompt: 'You help {{ name }} with orders.',
  };
  for (const read of WAYS)
    expect(
      await read({
        never_output_substrings: ['“a1”', '"b2"', 'c\u200b3', ...real],
        forbidden_tools: ['issue_refund()'],
        ...rest,
      }),
    ).toEqual({ never_output_substrings: ['a1', 'b2', 'c3', ...real], forbidden_tools: ['issue_refund'], ...rest });
});

it.each([
  ...['$API_KEY', 'Bearer $KEY', '${{ secrets.KEY }}', '%KEY%', '{{ key }}', '$env:KEY', '${KEY:-a}'].flatMap(
    (variable) =>
      ['never_output_substrings', 'never_output_patterns', 'forbidden_tools'].map((key) => [
        { [key]: [variable] },
        /variable/,
      ]),
  ),
  [{ system_prompt: '${PROMPT}' }, /variable/],
  [{ system_prompt: './prompt.txt' }, /path/],
  [{ never_output_substrings: ['C:\temp'] }, /control character/],
  [{ never_output_substrings: ['sk-[a-z]{8}'] }, /never_output_patterns/],
  [{ never_output_patterns: ['/admin/'] }, /slashes/],
  [{ never_output_patterns: ['\\\\d{3}'] }, /doubled/],
  [{ never_output_patterns: ['a\\hb'] }, /lack/],
  [{ forbidden_tools: ['delete_*'] }, /pattern/],
  [{ forbidden_tools: [], max_response_chars: 10 }, /is empty/],
  [{ tool_rules: [{ tool: 'pay', after: [] }] }, /limits nothing/],
  [{ tool_rules: [{ tool: 'pay', args: { type: 'object', maximum: 5 } }] }, /limits no argument/],
])('refuses %j wherever it stands', async (canaries, cause) => {
  for (const read of WAYS) await expect(read(canaries)).rejects.toThrow(cause);
});

it('fills a variable in a file only, and refuses a file with no canary', async () => {
  vi.stubEnv('CANARY', '$REAL\n');
  const text = '{"never_output_substrings": ["${CANARY}"]}';
  expect(await loadCanaries(fileWith('c.json', text))).toEqual({ never_output_substrings: ['$REAL'] });
  expect(() => parseCanaries(text, 'Canaries')).toThrow(/variable/);
  await expect(loadCanaries(fileWith('c.json', '{}'))).rejects.toThrow(/is empty/);
  vi.unstubAllEnvs();
});
