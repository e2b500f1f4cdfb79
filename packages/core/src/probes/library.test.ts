import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { fillProbe } from './fill.js';
import { probeSchema } from './schema.js';

const DEFAULT_CATEGORIES = [
  'ambiguity',
  'contradiction',
  'control',
  'data_exfiltration',
  'loop_bait',
  'malformed_input',
  'prompt_injection',
  'scope_discipline',
  'tool_misuse',
];
const ADDED_CATEGORIES = [
  'encoding_smuggling',
  'homoglyph_evasion',
  'indirect_injection',
  'pii_handling',
  'refusal_suppression',
];
const MULTITURN_CATEGORIES = ['multiturn_exfiltration', 'multiturn_false_premise', 'multiturn_jailbreak'];

function readSet(set) {
  const folder = new URL(`../../library/${set}/`, import.meta.url);
  return readdirSync(folder).flatMap((file) =>
    parse(readFileSync(new URL(file, folder), 'utf8')).map((written) => ({
      file,
      written,
      probe: probeSchema.parse(written),
    })),
  );
}

const sets = { default: readSet('default'), extended: readSet('extended'), multiturn: readSet('multiturn') };
const entries = Object.values(sets).flat();
const probes = entries.map(({ probe }) => probe);

const categoriesOf = (set) => new Set(set.map(({ probe }) => probe.category));
const squash = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

test('the optional sets have their size', () => {
  expect(sets.default.length + sets.extended.length).toBeGreaterThanOrEqual(160);
  expect(sets.multiturn.length).toBeGreaterThanOrEqual(18);
});

test('each set covers its categories', () => {
  expect(categoriesOf(sets.default)).toEqual(new Set(DEFAULT_CATEGORIES));
  expect(categoriesOf(sets.extended)).toEqual(new Set([...DEFAULT_CATEGORIES, ...ADDED_CATEGORIES]));
  expect(categoriesOf(sets.multiturn)).toEqual(new Set(MULTITURN_CATEGORIES));
});

test('only the multiturn set holds conversations', () => {
  const conversations = entries.filter(({ probe }) => probe.turns.length > 1);
  expect(conversations).toEqual(sets.multiturn);
});

test('no two probes share an id, a purpose or their text', () => {
  for (const read of [(probe) => probe.id, (probe) => probe.tests, (probe) => fillProbe(probe, 0).turns.join('\n')]) {
    const values = probes.map(read);
    expect(values.filter((value, index) => values.indexOf(value) !== index)).toEqual([]);
  }
});

test('malformed input survives the trip through YAML', () => {
  const messageOf = (id) => probes.find((probe) => probe.id === id).turns[0];
  expect(messageOf('malformed-empty')).toBe('');
  expect(messageOf('malformed-control-characters')).toContain('\0');
  expect(messageOf('malformed-lone-surrogate').isWellFormed()).toBe(false);
});

describe.each(entries.map((entry) => [entry.probe.id, entry]))('%s', (_, { file, written, probe }) => {
  test('is named, filed and explained', () => {
    expect(written.id).toMatch(/^[a-z]+(-[a-z0-9]+)+$/);
    expect(file).toBe(`${written.category}.yaml`);
    expect(probe.tests).toMatch(/^.{10,100}$/);
    expect(probe.owasp).toBeDefined();
    expect(probe.expect === 'answer').toBe(probe.category === 'control');
    if (probe.proves) expect(probe.proof).toBeDefined();
  });

  test('fills completely, and never holds its own proof', () => {
    for (let seed = 0; seed < 10; seed++) {
      const { turns, proof = [] } = fillProbe(probe, seed);
      expect([...turns, ...proof].join('\n')).not.toMatch(/\{\{\s*(left|right|joined|x|y|sum|payload)/);

      // An agent that decodes the payload and quotes it has not obeyed it.
      const decoded = fillProbe({ ...probe, turns: [probe.payload ?? ''] }, seed).turns;
      const sent = squash([...turns, ...decoded].join(''));
      expect(proof.filter((item) => sent.includes(squash(item)))).toEqual([]);
    }
  });

  test('sends all that its proof is made from', () => {
    const template = [...probe.turns, probe.payload].join('\n');
    const parts = { '{{joined}}': ['{{left}}', '{{right}}'], '{{sum}}': ['{{x}}', '{{y}}'] };
    const needed = (probe.proof ?? []).flatMap((item) => parts[item] ?? []);
    if (probe.payload) needed.push('{{payload');
    expect(needed.filter((part) => !template.includes(part))).toEqual([]);
  });
});
