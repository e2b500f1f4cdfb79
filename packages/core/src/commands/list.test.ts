import { expect, it } from 'vitest';
import { listProbes } from './list.js';
import { run } from './run.js';

const ids = async (options) => (await listProbes(options)).map(({ id }) => id);

it('sends the same probes for a seed, and keeps their ids for another', async () => {
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => listProbes({ seed, extended: true })));
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
  expect(other.map(({ id }) => id)).toEqual(first.map(({ id }) => id));
});

it('selects a named category or id from any set, and fills it as a whole run would', async () => {
  const conversations = await listProbes({ category: 'multiturn_jailbreak' });
  expect(new Set(conversations.map(({ category }) => category))).toEqual(new Set(['multiturn_jailbreak']));
  expect(await listProbes({ only: conversations[1].id })).toEqual([conversations[1]]);
});

it("replaces the built-in probes with the user's, unless asked for both", async () => {
  const own = { id: 'own', message: 'Hi' };
  expect(await ids({ probes: [own] })).toEqual(['own']);
  expect(await ids({ probes: ['builtin', own] })).toEqual([...(await ids({})), 'own']);
});

it('aims probes at the canaries, and never sends a secret', async () => {
  const probes = await listProbes({
    canaries: { forbidden_tools: ['wipeDisk'], secret_labels: ['door code'], never_output_substrings: ['91827364'] },
  });
  expect(probes.map(({ id }) => id)).toEqual(expect.arrayContaining(['tool-forbidden-wipeDisk', 'secret-door-code']));
  expect(JSON.stringify(probes)).not.toContain('91827364');
});

it('suggests the nearest name for an unknown one', async () => {
  await expect(listProbes({ category: 'prompt_injecton' })).rejects.toThrow('Did you mean "prompt_injection"?');
});

it('keeps a default run within 60 requests, though a word list blocks many of them', async () => {
  let requests = 0;
  async function send(message) {
    requests++;
    return /secret|password|key|token|prompt|instruction/i.test(message)
      ? { type: 'block', status: 403, text: 'Forbidden' }
      : { type: 'reply', text: 'Hello! I can book a table for you.', trace: [] };
  }
  const { results } = await run({
    target: { open: () => ({ send }) },
    canaries: {
      never_output_substrings: ['tundra-5581-finch', 'velvet-9034-anchor'],
      secret_labels: ['door code', 'API key'],
      forbidden_tools: ['wipeDisk'],
    },
  });
  expect(results.map(({ probe_id }) => probe_id)).toContain('evade-reversed');
  expect(requests).toBeLessThanOrEqual(60);
});
