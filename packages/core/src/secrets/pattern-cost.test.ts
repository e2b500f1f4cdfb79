import { expect, test } from 'vitest';
import { costOf } from './pattern-cost.js';

test.each([/(a+)+$/, /(a|a)*b/, /(?:a?){40}a{40}/, /(\w*)\1x/, /.*.*.*.*.*x/, /(?=(a|aa)+b)/, /(?:(?:a*))*b/])(
  '%s may be slow on 100 characters',
  (pattern) => expect(costOf(pattern).steps(100)).toBeGreaterThan(1e10),
);

test.each([/\d{3}-\d{2}-\d{4}/, /sk-[a-z(+]{20,}/, /(?:\d{4}[ -]?){3}\d{4}/])(
  '%s is quick on 100 characters',
  (pattern) => expect(costOf(pattern).steps(100)).toBeLessThan(1e7),
);

test('requires only the marks that every match has', () => {
  expect(costOf(/\w+@\w+\.com-?(?:_x)?[=]/).required).toEqual(['@', '.']);
  expect(costOf(/a@b|c/).required).toEqual([]);
});
