import { expect, it } from 'vitest';
import { pairCalls } from './pairing.js';

const refund = (id, rest) => ({ tool: 'refund', args: { id }, ...rest });

it('gives a call its equal, though an earlier one would fit by name', () => {
  expect(pairCalls([refund(1), refund(2)], [refund(2)])).toEqual({ twins: [undefined, refund(2)], unpaired: [] });
});

it('pairs the rest by name, but not a call that was stopped', () => {
  const lookup = { tool: 'lookup', args: {} };
  expect(pairCalls([refund(1, { blocked: true }), refund(2)], [lookup, refund('2'), refund(3)])).toEqual({
    twins: [undefined, refund('2')],
    unpaired: [lookup, refund(3)],
  });
});
