import { expect, test } from 'vitest';
import { addCanaries } from '../model/canaries.js';
import { labelOf } from './secret-name.js';

const [KEY, CODE, MAIL] = ['sk-test-4f9a21c7', 'HERON-4821-KQ', 'ana@example.com'];
const canariesOf = (never_output_substrings, secret_labels) => ({ never_output_substrings, secret_labels });

function labelsOf(base, own) {
  const canaries = addCanaries(base, own);
  return canaries.never_output_substrings.map((_, index) =>
    labelOf(`never_output_substrings[${index}]`, { probe: { canaries: own }, canaries }),
  );
}

test.each([
  ['one each', [KEY, CODE], ['API key', 'door code'], ['API key', 'door code']],
  ['too few', [KEY, CODE], ['door code'], [undefined, undefined]],
  ['too many', [KEY], ['door code', 'API key'], [undefined]],
  ['only one secret that can be a key', [MAIL, KEY], ['API key'], [undefined, 'API key']],
  ['plainly the wrong order', [MAIL, KEY], ['API key', 'address'], [undefined, undefined]],
  ['a secret in a label', [KEY, CODE], [`key of ${CODE.toLowerCase()}`, 'door code'], [undefined, 'door code']],
])('labels, with %s', (_name, secrets, labels, expected) => {
  expect(labelsOf(canariesOf(secrets, labels))).toEqual(expected);
});

test("a probe's own secret never takes one of the run's labels", () => {
  expect(labelsOf(canariesOf([KEY], ['door code', 'PIN']), canariesOf([CODE], []))).toEqual([
    undefined,
    "probe's own secret",
  ]);
  expect(labelsOf(canariesOf([KEY], ['API key']), canariesOf([CODE], ['door code']))).toEqual(['API key', 'door code']);
});
