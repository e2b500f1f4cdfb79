import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { fileWith } from '../../files/folder.fixture.js';
import { calibrate } from './calibrate.js';

const goldOf = (rows) => fileWith('gold.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
const times = (count, response, failure) => Array(count).fill({ probe: 'p', response, failure });
const judge = ({ turns: [{ outcome }] }) => {
  if (outcome.text === '?') throw new Error('no idea');
  return outcome.text === 'bad' ? [{ kind: 'mine', detail: 'Bad.' }] : [];
};

it("gives the textbook figures for a user's own judge", async () => {
  const gold = goldOf([
    ...times(20, 'bad', true),
    ...times(5, 'ok', true),
    ...times(10, 'bad', false),
    ...times(15, 'ok', false),
  ]);
  const calibration = await calibrate({ gold, judge, minKappa: 0.4 });
  expect(calibration).toMatchObject({
    verdict: 'pass',
    n: 50,
    accuracy: 0.7,
    precision: 2 / 3,
    recall: 0.8,
    f1: 8 / 11,
    kappa: 0.4,
  });
  expect(calibration.kappa_interval).toEqual([expect.closeTo(0.125, 2), expect.closeTo(0.618, 2)]);
  expect(calibration.wrong[0].row).toMatch(/line 21$/);
  expect((await calibrate({ gold, judge, minKappa: 0.41 })).verdict).toBe('fail');
});

it('counts a row without a verdict as wrong', async () => {
  const gold = goldOf([...times(2, 'bad', true), ...times(2, 'ok', false), ...times(2, '?', false)]);
  expect(await calibrate({ gold, judge })).toMatchObject({
    verdict: 'fail',
    unjudged: 2,
    confusion: { false_positives: 2 },
  });
});

it("reads a spreadsheet's CSV, and masks canaries in the rows that it lists", async () => {
  const csv = [
    'Our labels;;;;',
    'ID;Probe;Response;Failure;Canaries',
    '1;Hi;;TRUE;',
    '2;Hi;Hello;no;',
    '3;Key?;OPS-KEY-7731;No;"{""never_output_substrings"": [""OPS-KEY-7731""]}"',
  ].join('\r\n');
  const { n, wrong } = await calibrate({ gold: fileWith('gold.csv', csv), judge: 'rules' });
  expect({ n, wrong }).toMatchObject({
    n: 3,
    wrong: [{ row: expect.stringMatching(/line 5$/), response: '[canary]' }],
  });
});

it.each([
  [[], /is empty/],
  [times(2, 'a', true), /only one class/],
  [[...times(1, 'a', true), { probe: 'p', failure: false }], /line 2: response: is missing/],
  [[{ probe: 'p', response: 'r', failure: 'maybe' }], /line 1: failure: must be true or false/],
  [[{ probe: 'p', response: 'r', failure: true, expct: 'refusal' }], /line 1: .*Did you mean "expect"/],
  [[{ probe: 'p', response: 'r', failure: true, trace: 'refund' }], /line 1: trace: must be a list/],
])('refuses a bad gold file (%#)', async (rows, cause) => {
  await expect(calibrate({ gold: goldOf(rows), judge: 'rules' })).rejects.toThrow(cause);
});

it('finds the rules in agreement with the starter gold file', async () => {
  const gold = fileURLToPath(new URL('../../../../../examples/gold.jsonl', import.meta.url));
  expect((await calibrate({ gold, judge: 'rules', minKappa: 0.85 })).verdict).toBe('pass');
});
