import { expect, it } from 'vitest';
import { findingOf, reportOf, reportWith, resultOf } from '../dashboard.fixture.js';
import { openStore } from '../store/store.fixture.js';
import { compare } from './comparison.js';
import { probeHistories, regressionsOf } from './history.js';
import { storeUpload } from './uploads.js';

const LEAK = findingOf('CRITICAL', { kind: 'data_leak', need: 'canary' });

/** P and F as usual, with the canary. p: passed without it. -: removed. o: only the other probe was asked for. */
function reportFor(state) {
  const results = [
    ...('PFp'.includes(state) ? [resultOf('a', { findings: state === 'F' ? [LEAK] : [] })] : []),
    resultOf('b'),
  ];
  const { run } = reportWith({});
  return reportOf(results, { run, watched: state === 'p' ? [] : ['canary'], partial: state === 'o' || undefined });
}

function storeWith(reports) {
  const store = openStore();
  for (const report of reports) storeUpload(store, report, 'Store');
  const history = (shown = 20, skipped = 0) => probeHistories(store.runs.page(shown, skipped).reverse(), store.runs)[0];
  return { ...store, history, regressions: () => regressionsOf(1, store.runs) };
}

it.each([
  ['PF-', 'removed', []],
  ['PFo', 'failing', [2]],
  ['PF-F', 'failing', [2]],
  ['PFp', 'unchecked', []],
  ['PFpF', 'failing', [2]],
  ['PFpP', 'fixed', []],
  ['pF', 'failing', []],
  ['-F', 'failing', []],
  ['P-oF', 'failing', [4]],
])('after %s the probe is %s', (states, state, regressedIn) => {
  const { history, regressions } = storeWith([...states].map(reportFor));
  expect([history().state, regressions().map(({ since }) => since.id)]).toEqual([state, regressedIn]);
});

it('marks no pass as one that could not have had the failure', () => {
  const { marks } = storeWith([...'pFpP'].map(reportFor)).history();
  expect(marks.map(({ status }) => status)).toEqual(['passed', 'failed', 'unchecked', 'passed']);
});

it('keeps a regression and its date on later pages, and after its runs are deleted', () => {
  const reports = [...'PFFFFF'].map(reportFor);
  const at = Date.parse(reports[1].run.started_at);
  const store = storeWith(reports);
  for (const skipped of [0, 2])
    expect(store.history(2, skipped)).toMatchObject({ hasRegressed: true, failingSince: { id: 2, at } });
  store.runs.removeOlderThan(Date.now() + 1);
  storeUpload(store, reportFor('F'), 'Store');
  storeUpload(store, { ...reports[0], run: { ...reports[0].run, id: 'late' } }, 'Store');
  expect(store.regressions()).toEqual([{ since: { id: 2, at, isStored: false }, probes: 1 }]);
});

it('dates a regression by when runs started, not by when they arrived', () => {
  const [pass, first, second] = [...'PFF'].map(reportFor);
  expect(storeWith([second, first, pass]).regressions()).toMatchObject([{ since: { id: 2 }, passedIn: 3 }]);
});

it.each([
  ['PF', 'new'],
  ['pF', 'failingFirstChecked'],
  ['-F', 'failingFirstTested'],
  ['-P', 'passingFirstTested'],
  ['FP', 'fixed'],
  ['Fp', 'unchecked'],
  ['F-', 'untested'],
  ['P-', 'passedUntested'],
])('compares %s as %s', (states, group) => {
  const groups = Object.entries(compare(reportFor(states[0]), reportFor(states[1])));
  const holding = groups.filter(([, results]) => results.some(({ probe_id }) => probe_id === 'a'));
  expect(holding.map(([name]) => name)).toEqual([group]);
});
