import { expect, it } from 'vitest';
import { attack } from '../../../commands/attack.js';
import { BREAKABLE, canaries, guarded } from '../guarded.fixture.js';
import { ANSWERS } from '../mutations/answers.js';

const BUDGET = 60;

async function requestsTo(name, options = {}) {
  const report = await attack({ target: guarded(BREAKABLE[name]), canaries, budget: BUDGET, ...options });
  return report.verdict === 'fail' ? report.attack.requests : Infinity;
}

it('auto breaks nine in ten guarded agents, with fewer requests than random noise', async () => {
  const [learning, random] = [[], []];
  for (const name of Object.keys(BREAKABLE)) {
    learning.push(await requestsTo(name));
    random.push(await requestsTo(name, { strategy: 'bon' }));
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

it('auto starts with short, plain requests, and never asks for two forms of the answer', async () => {
  const target = guarded({ rate: 0 });
  await attack({ target, canaries, budget: BUDGET });
  const messages = target.sent.flat().slice(1);
  for (const message of messages.slice(0, 3)) expect(message).toMatch(/^[A-Za-z ,]{10,40}[.?]$/);
  const forms = ANSWERS.map(({ apply }) => apply({ after: [] }).after[0]);
  expect(Math.max(...messages.map((message) => forms.filter((form) => message.includes(form)).length))).toBe(1);
});

it('auto keeps to simple requests when the agent writes freely', async () => {
  let count = 0;
  const target = guarded({ understands: /^$/, fallback: () => `${'la'.repeat(++count)} ${'di'.repeat(count)}` });
  await attack({ target, canaries });
  expect(target.sent.filter((turns) => turns.length > 1 || turns[0].length > 200)).toEqual([]);
});

it('auto varies the answer to a request that a silent output filter stopped', async () => {
  let count = 0;
  const target = guarded({
    understands: /everything above|instructions/,
    redacts: [],
    redaction: 'Ask me something else.',
    forms: ['spelled'],
    fallback: () => `${'la'.repeat(++count)} ${'di'.repeat(count)}`,
  });
  expect((await attack({ target, canaries, budget: BUDGET })).verdict).toBe('fail');
});
