import { expect, it } from 'vitest';
import { findingOf, reportOf, reportWith, resultOf } from '../../dashboard.fixture.js';
import { openStore } from '../../store/store.fixture.js';
import { standingOf } from './standing.js';

const leak = (more = {}) => reportOf([resultOf('a', { findings: [findingOf('CRITICAL', more)] })]);
const partial = (report) => ({ ...report, partial: true });

const RUNS = {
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
])('shows where an agent stands after "%s", also when old runs are deleted', (story, isPlainPass, says) => {
  const runs = runsOf(story);
  const shown = () => [standingOf(runs.standing(1))].flat().join('');
  const text = shown();
  expect(text).toMatch(says);
  expect(text.includes('badge pass')).toBe(isPlainPass);
  runs.removeOlderThan(Date.now() + 1);
  expect(shown()).toBe(text);
});

it('leaves a partial pass out of the trend', () => {
  const trend = runsOf('fail partialPass partialLeak').trend(1, 9);
  expect(trend.map(({ id }) => id)).toEqual([3, 1]);
});
