import { expect, it } from 'vitest';
import { findingOf, reportOf, reportWith, resultOf } from '../dashboard.fixture.js';
import { openStore } from '../store/store.fixture.js';
import { compare } from './comparison.js';
import { probeHistories } from './history.js';
import { storeUpload } from './uploads.js';

function historiesOf(reports, shown = reports.length) {
  const store = openStore();
  for (const report of reports) storeUpload(store, report, 'Store');
  return probeHistories(store.runs.page(shown, 0).reverse(), store.runs);
}

const runsOf = (states) => [...states].map((state) => reportWith(state === '-' ? { b: 'P' } : { a: state, b: 'P' }));

it.each([
  ['PPFF', 3, false],
  ['PFI-F', 2, false],
  ['PFPP', undefined, false],
  ['PFPF', 4, true],
])('dates the failure in %s', (states, since, isFlaky) => {
  const histories = historiesOf(runsOf(states));
  expect(histories.map((probe) => [probe.probeId, probe.failingSince?.id, probe.isFlaky])).toEqual([
    ['a', since, isFlaky],
  ]);
});

it('dates a failure that is older than the runs shown', () => {
  expect(historiesOf(runsOf('FPFI-FFF'), 2)).toMatchObject([{ failingSince: { id: 3 }, hasRegressed: true }]);
});

it('calls a probe flaky that failed some of its trials', () => {
  const report = reportOf([resultOf('a', { findings: [findingOf()], trials: 5, failures: 2 })]);
  expect(historiesOf([report])).toMatchObject([{ isFlaky: true }]);
});

it('compares two runs, and calls no failure fixed that was not tested again', () => {
  const earlier = reportWith({ broke: 'P', worse: 'L', mended: 'F', same: 'F', fine: 'P', down: 'F', gone: 'F' });
  const later = reportWith({ added: 'L', broke: 'F', worse: 'F', mended: 'P', same: 'F', fine: 'P', down: 'I' });
  const ids = Object.entries(compare(earlier, later)).map(([group, results]) => [
    group,
    results.map(({ probe_id }) => probe_id),
  ]);
  expect(Object.fromEntries(ids.filter(([, members]) => members.length > 0))).toEqual({
    new: ['broke', 'worse'],
    failingFirstTested: ['added'],
    fixed: ['mended'],
    stillFailing: ['same'],
    stillPassing: ['fine'],
    untested: ['down', 'gone'],
  });
});
