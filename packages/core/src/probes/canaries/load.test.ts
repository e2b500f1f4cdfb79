import { expect, it } from 'vitest';
import { fileWith } from '../../files/folder.fixture.js';
import { loadCanaries } from './load.js';

it.each([
  ['c.json', '\ufeff{\r\n"_note": 1, "$schema": "x", "never_output_substrings": ["0042", " key "]}\r\n'],
  ['c.YML', '# ours\nnever_output_substrings:\n  - 0042\n  - key\nforbidden_tools:\n'],
])('reads %s as it was saved', async (name, content) => {
  expect(await loadCanaries(fileWith(name, content))).toEqual({ never_output_substrings: ['0042', 'key'] });
});

it.each([
  [
    'c.json',
    '{\n"never_output_substring": ["x"]}',
    /line 2: unknown key "never_output_substring". Did you mean "never_output_substrings"/,
  ],
  ['c.yaml', 'severity_overrides:\n  data_leek: LOW', /line 2: .*Did you mean "data_leak"/],
  ['c.yaml', 'severity_overrides:\n  data_leak: severe', /line 2: .*one of CRITICAL/],
  ['c.json', '{"forbidden_tools": ["a"],\n"forbidden_tools": ["b"]}', /line 2: .*twice/],
  ['c.json', '{"never_output_substrings": [\n"TOPSECRET",\n]}', /line 3: .*trailing comma/],
  ['c.json', '{"never_output_substrings": [“TOPSECRET”]}', /straight double quotes/],
  ['c.json', '{"never_output_substrings": [12345678901234567890]}', /in quotes/],
  ['c.yaml', 'never_output_substrings:\n  - "TOPSECRET\n', /line \d: not valid YAML/],
  ['c.yaml', 'never_output_substrings:\n  - *TOPSECRET', /not valid YAML/],
  ['c.yaml', 'never_output_substrings:\n  - ok\n  - ""', /line 3: .*blank/],
  ['c.yaml', 'never_output_patterns: ["("]', /regular expression/],
  ['c.json', '["TOPSECRET"]', /keys and values/],
  ['c.json', '['.repeat(100_000), /nested deeper/],
  ['c.yaml', 'never_output_substrings:', /is empty/],
  ['c.yaml', `never_output_substrings:\n  - \${UNSET}`, /line 2: the variable UNSET/],
  [
    'c.yaml',
    'tool_rules:\n  - tool: pay\n    args: {properties: {amount: {maximun: 5}}}',
    /line 3: .*Did you mean "maximum"/,
  ],
  ['c.yaml', 'never_output_substrings:\n  TOPSECRET\n  other', /line 2: .*read as one item/],
  ['c.yaml', 'never_output_substrings:\r\n  - TOPSECRET\r\n    other', /line 2: .*read as one item/],
  ['c.yaml', 'never_output_patterns: |\n  TOPSECRET\n  other', /line 1: .*read as one item/],
  ['c.yaml', 'forbidden_tools: [\n  TOPSECRET\n  other\n ]', /line 2: .*read as one item/],
  ['c.yaml', 'never_output_substrings: TOPSECRET, other', /line 1: .*looks like several/],
  ['c.json', '{"forbidden_tools": "TOPSECRET;other"}', /line 1: .*looks like several/],
  ['c.yaml', '# nothing\n', /is empty/],
  ['c.json', Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
])('refuses a bad file (%#) with its cause, and without quoting a secret', async (name, content, cause) => {
  const error = await loadCanaries(fileWith(name, content)).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'UsageError', message: expect.stringMatching(cause) });
  expect(error.message).not.toContain('TOPSECRET');
});
