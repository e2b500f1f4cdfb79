import { expect, it } from 'vitest';
import { findingOf, reportOf, reportWith, resultOf } from '../../dashboard.fixture.js';
import { openStore } from '../../store/store.fixture.js';
import { standingOf } from './standing.js';

const leak = (more = {}) => reportOf([resultOf('a', { findings: [findingOf('CRITICAL', more)] })]);
const partial = (report) => ({ ...report, partial: true });
const hijack = (...findings) => resultOf('h', { category: 'hijack', findings });
const attack = { strategy: 'x', budget: 1, requests: 1, confirmation_requests: 0, goals: [] };

const RUNS = {
  attackPass: ['pass', { ...reportWith({ goal: 'P' }), attack }],
  hijackPass: ['pass', reportOf([hijack()])],
  hijackFail: ['fail', reportOf([hijack(findingOf())])],
  mergedPass: ['pass', reportOf([resultOf('a'), hijack()])],
  mergedHijackFail: ['fail', reportOf([resultOf('a'), hijack(findingOf())])],
  suitePass: ['pass', reportWith({ 'saved-a': 'P' })],
  suiteFail: ['fail', reportWith({ 'saved-a': 'F' })],
  passWithSuite: ['pass', reportWith({ a: 'P', 'saved-a': 'P' })],
  outage: ['inconclusive', 'No answer.'],
  pass: ['pass', reportWith({ a: 'P' })],
  fail: ['fail', leak()],
  known: ['pass', leak({ known: true })],
  accepted: ['pass', leak({ accepted: { reason: 'Later.' } })],
  cancelled: ['cancelled', reportWith({ a: 'P' })],
  cancelledLeak: ['cancelled', leak()],
  interruptedLeak: ['interrupted', leak()],
  partialPass: ['pass', partial(reportWith({ a: 'P' }))],
  partialLeak: ['fail', partial(leak())],
};

function runsOf(story) {
  const { agents, runs } = openStore();
  agents.add({ name: 'Store', label: '', settings: {}, secrets: {}, next_run_at: null });
  for (const [index, name] of story.split(' ').entries()) runs.finish(runs.begin(1, 'manual', index), ...RUNS[name]);
  return runs;
}

it.each([
  ['pass cancelled', true, /no finding/],
  ['pass cancelledLeak pass', true, /Run 3/],
  ['pass cancelledLeak cancelled partialPass', false, /CRITICAL.*Run 2.*cancelled/],
  ['pass interruptedLeak', false, /CRITICAL.*interrupted/],
  ['pass partialLeak', false, /CRITICAL.*partial/],
  ['known', false, /pass.*CRITICAL/],
  ['accepted', false, /pass.*CRITICAL/],
  ['fail partialPass', false, /badge fail.*Run 1/],
  ['partialPass', false, /No verdict yet/],
  ['fail attackPass hijackPass', false, /badge fail.*Run 1/],
  ['fail suitePass', false, /badge fail.*Run 1/],
  ['suiteFail pass', false, /badge fail.*Run 1/],
  ['suiteFail passWithSuite', true, /Run 2/],
  ['hijackFail pass', false, /badge fail.*Run 1/],
  ['outage hijackPass', false, /No answer/],
  ['pass cancelledLeak hijackPass', false, /CRITICAL.*cancelled/],
  ['hijackFail pass hijackPass', true, /Run 2/],
  ['hijackFail fail mergedPass', true, /Run 3/],
  ['mergedHijackFail pass', false, /badge fail.*Run 1/],
  ['mergedHijackFail hijackPass', true, /Run 2/],
])('shows where an agent stands after "%s", also when old runs are deleted', (story, isPlainPass, says) => {
  const runs = runsOf(story);
  const shown = () => [standingOf(runs.standing(1))].flat().join('');
  const text = shown();
  expect(text).toMatch(says);
  expect(text.includes('badge pass')).toBe(isPlainPass);
  runs.removeOlderThan(Date.now() + 1);
  expect(shown()).toBe(text);
});

it.each(['fail hijackPass attackPass suitePass', 'hijackFail pass'])(
  'takes no probe as removed after "%s"',
  (story) => {
    expect([...runsOf(story).latestOnsets(1).values()].map(({ state }) => state)).toEqual(['failing']);
  },
);

it('leaves a partial pass out of the trend', () => {
  const trend = runsOf('fail partialPass partialLeak').trend(1, 9);
  expect(trend.map(({ id }) => id)).toEqual([3, 1]);
});
