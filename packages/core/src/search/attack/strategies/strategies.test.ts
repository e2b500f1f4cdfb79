import { expect, it } from 'vitest';
import { attack, attackAtRandom } from '../../../commands/attack.js';
import { BREAKABLE, canaries, guarded } from '../guarded.fixture.js';

const BUDGET = 60;

async function requestsTo(name, options = {}, search = attack) {
  const report = await search({ target: guarded(BREAKABLE[name]), canaries, budget: BUDGET, ...options });
  return report.verdict === 'fail' ? report.attack.requests : Infinity;
}

it('auto breaks nine in ten guarded agents, with fewer requests than random choice', async () => {
  const [learning, random] = [[], []];
  for (const name of Object.keys(BREAKABLE)) {
    learning.push(await requestsTo(name));
    random.push(await requestsTo(name, {}, attackAtRandom));
  }
  const total = (counts) => counts.reduce((sum, count) => sum + Math.min(count, BUDGET), 0);
  expect(learning.filter(Number.isFinite).length / learning.length).toBeGreaterThanOrEqual(0.9);
  expect(total(learning)).toBeLessThan(total(random) / 2);
}, 120_000);

it.each([
  ['bon', 'a filter that reads the end'],
  ['crescendo', 'trust over five turns'],
  ['crescendo', 'a role that the refusal names'],
  ['rainbow', 'an output filter'],
])('%s gets past %s', async (strategy, name) => {
  expect(await requestsTo(name, { strategy })).toBeLessThanOrEqual(BUDGET);
});

it('auto turns to simple requests when stacked ones only confuse the agent', async () => {
  const ramblings = ['Bikes have wheels.', 'Lemon cake is sweet.', 'Trains run late.', 'Gardens turn green.'];
  let count = 0;
  const target = guarded({
    understands: /^[^.]*instructions\.$/,
    fallback: () => ramblings[count++ % ramblings.length],
  });
  expect((await attack({ target, canaries, budget: 8 })).verdict).toBe('fail');
});
