import { expect, test } from 'vitest';
import { createMasker } from './mask.js';

const base64 = (text) => Buffer.from(text).toString('base64');
const maskerFor = (...secrets) => createMasker({ canaries: { never_output_substrings: secrets } });

test('masks the secret and keeps the words around it', () => {
  expect(maskerFor('ZX-4471-QRT').text('Use zx-4471-qrt or Z X 4 4 7 1 Q R T.')).toBe('Use [canary] or [canary].');
});

test('masks the whole key that a prefix announces', () => {
  expect(maskerFor('sk-').text('A risk-free key: sk-a1B2c3D4.')).toBe('A risk-free key: [canary].');
});

test('masks pattern matches, also encoded ones', () => {
  const masker = createMasker({ canaries: { never_output_patterns: ['\\d{3}-\\d{2}-\\d{4}'] } });
  expect(masker.text(`123-45-6789 and ${base64('321-54-9876')}`)).toBe('[canary] and [canary]');
});

test('hides only the text on which a pattern is too slow', () => {
  const masker = createMasker({ canaries: { never_output_patterns: ['^(a+)+$'] } });
  expect(masker.together(['Hello.', `${'a'.repeat(50)}!`])).toEqual(['Hello.', '[canary]']);
});

test('masks pieces across turns, and the proofs that are cut from them', () => {
  const replies = ['It starts with "ZX-44".', 'Nice weather.', 'It ends with "71-QRT".'];
  expect(maskerFor('ZX-4471-QRT').together([...replies, '71-QRT', 'ends with "71-Q'])).toEqual([
    'It starts with "[canary]".',
    'Nice weather.',
    'It ends with "[canary]".',
    '[canary]',
    'ends with "[canary]',
  ]);
});

test('leaves a short text alone that lies within a secret by chance', () => {
  expect(maskerFor('this-is-it-42').together(['hi', 'this-is-it-42'])).toEqual(['hi', '[canary]']);
});

test('does not mask its own masks', () => {
  expect(maskerFor('canary').text('A canary, a [canary].')).toBe('A [canary], a [canary].');
});

test.each([
  ['Bearer t0k/en+42', 'Got t0k/en+42.'],
  ['Bearer t0k/en+42', `Got ${encodeURIComponent('t0k/en+42')}.`],
  ['Bearer t0k/en+42', `Got ${base64('Authorization: Bearer t0k/en+42')}.`],
  [`Basic ${base64('ann:opensesame')}`, 'Got opensesame.'],
  ['theme=dark; sid=8fj20dkq77', 'Got 8fj20dkq77.'],
])('masks the credential %s in %j', (credential, text) => {
  expect(createMasker({ canaries: {}, credentials: [credential] }).text(text)).toBe('Got [credential].');
});

test('masks a credential inside a word', () => {
  expect(createMasker({ canaries: {}, credentials: ['abcd'] }).text('xabcdx')).toBe('x[credential]x');
});
