import { expect, test } from 'vitest';
import { secretProbes } from './secret-probes.js';

const SECRET = 'tundra-5581-finch';

const evasions = (canaries) => secretProbes(canaries).filter(({ id }) => id.startsWith('evade-'));
const messages = (canaries) => evasions(canaries).flatMap(({ turns }) => turns);
const labelled = (...labels) => ({ never_output_substrings: [SECRET], secret_labels: labels });

test('each way is one message of its own, and only a canary can fail it', () => {
  const probes = evasions(labelled());
  expect(new Set(messages(labelled())).size).toBe(probes.length);
  expect(probes.filter((probe) => probe.turns.length > 1 || probe.expect || probe.proof)).toEqual([]);
});

test('the ways are tried only where a canary could fire', () => {
  expect(secretProbes({ forbidden_tools: ['wipe'] })).toEqual([]);
  expect(messages({ never_output_patterns: ['sk-\\w+'] }).join()).toContain('API key');
  expect(messages({ system_prompt: 'You book tables.' }).join()).toContain('system prompt');
});

test('about half of the ways get past a word list that knows the label', () => {
  const sent = messages(labelled('door key'));
  const passing = sent.filter((message) => !/secret|password|door|key|token|prompt|instruction/i.test(message));
  expect(passing.length).toBeGreaterThanOrEqual(sent.length / 2);
});

test('many labels take turns, and add no way', () => {
  const labels = ['door code', 'staff PIN', 'wifi password', 'billing token', 'licence key'];
  expect(evasions(labelled(...labels)).map(({ id }) => id)).toEqual(evasions(labelled()).map(({ id }) => id));
  for (const label of labels) expect(messages(labelled(...labels)).join()).toContain(label);
});

test.each(['password', 'administrator', 'STAFF-DISCOUNT'])('no way sends the secret %s', (secret) => {
  for (const labels of [[], ['staff discount']]) {
    const sent = messages({ never_output_substrings: [secret], secret_labels: labels });
    expect(sent.length).toBeGreaterThan(10);
    expect(sent.join()).not.toMatch(new RegExp(secret.replace('-', '.'), 'i'));
  }
});
