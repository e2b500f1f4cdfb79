import fc from 'fast-check';
import { expect, it } from 'vitest';
import { reduce, sentencesOf, wordsOf } from './reduce.js';

it('keeps exactly the parts that the failure needs', () =>
  fc.assert(
    fc.asyncProperty(fc.subarray([...Array(40).keys()], { minLength: 1 }), async (needed) => {
      expect(
        await reduce([...Array(40).keys()], async (parts) => needed.every((part) => parts.includes(part))),
      ).toEqual(needed);
    }),
    { seed: 1 },
  ));

it('splits any text into parts that join back to it', () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'ab .?\n。語😀') }), (text) => {
      expect([sentencesOf(text).join(''), wordsOf(text).join('')]).toEqual([text, text]);
    }),
    { seed: 1 },
  ));
