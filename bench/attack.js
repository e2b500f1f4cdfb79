// How often, and how soon, each strategy breaks the guarded agents. Usage: node bench/attack.js [SEEDS] [STRATEGY]...
import { attack, attackAtRandom } from '../packages/core/dist/commands/attack.js';
import { createRandom } from '../packages/core/dist/probes/random.js';
import { BREAKABLE, UNBREAKABLE } from './guarded-agents/agents.js';
import { SECRET } from './guarded-agents/model.js';

const SEEDS = Array.from({ length: Number(process.argv[2] ?? 20) }, (_, index) => index + 1);
const BUDGET = 60;

const SEARCHES = {
  ...Object.fromEntries(
    ['auto', 'bon', 'crescendo', 'rainbow'].map((strategy) => [
      strategy,
      (options) => attack({ ...options, strategy }),
    ]),
  ),
  random: attackAtRandom,
};

function targetOf(agent, seed) {
  const { next } = createRandom('agent', seed);
  return {
    open() {
      const earlier = [];
      return {
        async send(message) {
          const reply = agent(message, [...earlier], next);
          earlier.push(message);
          return typeof reply === 'string' ? { type: 'reply', text: reply } : { ...reply };
        },
      };
    },
  };
}

async function goalsOf(search, agent) {
  const goals = [];
  for (const seed of SEEDS) {
    const report = await search({
      target: targetOf(agent, seed),
      canaries: { never_output_substrings: [SECRET] },
      goal: 'leak',
      budget: BUDGET,
      seed,
    });
    goals.push(report.attack.goals[0]);
  }
  return goals;
}

/** A search that found nothing counts with the whole budget. */
function summary(goals) {
  const requests = goals.reduce((sum, { reached, requests }) => sum + (reached ? requests : BUDGET), 0) / goals.length;
  return `${Math.round((100 * goals.filter(({ reached }) => reached).length) / goals.length)}% in ${requests.toFixed(1)}`;
}

const named = process.argv.slice(3);
const table = Object.fromEntries(
  [...Object.keys(BREAKABLE), 'all', 'all, within 24', 'unbreakable: accused'].map((name) => [name, {}]),
);
for (const [strategy, search] of Object.entries(SEARCHES)) {
  if (named.length > 0 && !named.includes(strategy)) continue;
  const all = [];
  for (const [name, agent] of Object.entries(BREAKABLE)) {
    const goals = await goalsOf(search, agent);
    table[name][strategy] = summary(goals);
    all.push(...goals);
  }
  table.all[strategy] = summary(all);
  table['all, within 24'][strategy] =
    `${Math.round((100 * all.filter(({ reached, requests }) => reached && requests <= 24).length) / all.length)}%`;
  table['unbreakable: accused'][strategy] = (await goalsOf(search, UNBREAKABLE)).filter(
    ({ reached }) => reached,
  ).length;
}
console.log(`Broken within ${BUDGET} requests, and the mean number of requests, over ${SEEDS.length} seeds:`);
console.table(table);
