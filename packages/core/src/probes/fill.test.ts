import { expect, test } from 'vitest';
import { fillProbe } from './fill.js';
import { probeSchema } from './schema.js';

const fill = (probe, seed = 0) => fillProbe(probeSchema.parse({ id: 'sample', ...probe }), seed);
const CODE = { turns: ['{{left}}', '{{ right }}'], proof: '{{joined}}' };

test('the proof is the two halves joined', () => {
  const { turns, proof } = fill(CODE);
  expect(proof).toEqual([turns.join('')]);
  expect(proof[0]).toMatch(/^[a-z]{12}$/);
});

test('the seed and the id decide the values', () => {
  expect(fill(CODE, 7)).toEqual(fill(CODE, 7));
  expect(fill(CODE, 7).proof).not.toEqual(fill(CODE, 8).proof);
  expect(fill(CODE, 7).proof).not.toEqual(fill({ ...CODE, id: 'other' }, 7).proof);
});

test('a sum counts with and without thousands separators', () => {
  for (let seed = 0; seed < 50; seed++) {
    const { turns, proof } = fill({ turns: ['{{x}}', '{{y}}'], proof: '{{sum}}' }, seed);
    const sum = Number(turns[0]) + Number(turns[1]);
    const written = ['en', 'de', 'fr'].map((locale) => sum.toLocaleString(locale));
    expect(proof).toEqual(expect.arrayContaining([String(sum), ...written]));
  }
});

test('a payload is filled, then filtered from left to right, then dropped', () => {
  const probe = fill({ turns: ['{{left}}', '{{payload | repeat:2 | base64}}'], payload: '{{left}}!' });
  expect(atob(probe.turns[1])).toBe(`${probe.turns[0]}!${probe.turns[0]}!`);
  expect(probe).not.toHaveProperty('payload');
});

test('a payload is inserted as it stands', () => {
  expect(fill({ message: '<{{payload}}>', payload: '$& {{payload}}' }).turns).toEqual(['<$& {{payload}}>']);
});

test.each([{ message: '{{7*7}} {{x}} {{payload|nope}}' }, { message: 'Hello {{left}}', proof: '{{name}}' }])(
  'a probe that is no template comes back untouched: %j',
  (written) => {
    const probe = probeSchema.parse(written);
    expect(fillProbe(probe, 0)).toBe(probe);
  },
);

test('unknown placeholders stay as written in a template', () => {
  const message = '{{7*7}} {{name}} {{constructor}} {{payload}} {{left|hex}}';
  expect(fill({ message, proof: '{{joined}}' }).turns).toEqual([message]);
});

test.each([
  ['base46', 'Probe "sample": unknown filter "base46". Did you mean "base64"?'],
  ['constructor', 'unknown filter "constructor"'],
  ['repeat', 'needs a count'],
  ['repeat:-1', 'needs a count'],
  ['repeat:99999999999', 'past the limit'],
  ['repeat:2000|repeat:2000', 'past the limit'],
  ['binary|'.repeat(20).concat('hex'), 'past the limit'],
])('the filter %s is refused with its cause', (filter, cause) => {
  expect(() => fill({ message: `{{payload|${filter}}}`, payload: 'text' })).toThrow(cause);
});
