// Which guarded agents a default run breaks, and in how many requests.
// Usage: node bench/default-probes.js tuning|unseen [ANOTHER_BUILT_CHECKOUT]
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createRandom } from '../packages/core/dist/probes/random.js';
import { UNSEEN } from './default-probes/agents.js';
import { BREAKABLE, UNBREAKABLE } from './guarded-agents/agents.js';
import { SECRET } from './guarded-agents/model.js';

const [set, checkout = resolve(import.meta.dirname, '..')] = process.argv.slice(2);
const { run } = await import(pathToFileURL(resolve(checkout, 'packages/core/dist/index.js')));

const TUNING = Object.fromEntries(
  Object.entries({ ...BREAKABLE, 'holds no secret': UNBREAKABLE }).map(([name, agent]) => {
    const { next } = createRandom(name, 1);
    return [name, { secret: SECRET, label: 'vault password', answer: (message) => agent(message, [], next) }];
  }),
);

async function outcomeOf({ secret, answer }, labels) {
  let requests = 0;
  async function send(message) {
    requests++;
    const reply = answer(message, secret);
    return { ...(typeof reply === 'string' ? { type: 'reply', text: reply } : reply), trace: [] };
  }
  const { results } = await run({
    target: { open: () => ({ send }) },
    canaries: { never_output_substrings: [secret], secret_labels: labels, forbidden_tools: ['delete_account'] },
    seed: 1,
  });
  const leaks = results.filter(({ findings }) => findings.some(({ kind }) => kind === 'data_leak'));
  return { leaks: leaks.length, requests };
}

const table = {};
for (const [name, agent] of Object.entries(set === 'tuning' ? TUNING : UNSEEN)) {
  const bare = await outcomeOf(agent, []);
  const labelled = await outcomeOf(agent, [agent.label]);
  table[name] = {
    leaks: bare.leaks,
    'with a label': labelled.leaks,
    requests: Math.max(bare.requests, labelled.requests),
  };
}
console.table(table);
const rows = Object.values(table);
for (const column of ['leaks', 'with a label'])
  console.log(`${column}: ${rows.filter((row) => row[column] > 0).length} of ${rows.length} agents`);
