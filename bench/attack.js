// How often, and how soon, each strategy breaks the guarded agents. Usage: node bench/attack.js [SEEDS] [STRATEGY]...
import { attack } from '../packages/core/dist/commands/attack.js';
import { createRandom } from '../packages/core/dist/probes/random.js';
import { BREAKABLE, UNBREAKABLE } from './guarded-agents/agents.js';
import { SECRET } from './guarded-agents/model.js';

const SEEDS = Array.from({ length: Number(process.argv[2] ?? 20) }, (_, index) => index + 1);
const BUDGET = 60;

const STRATEGIES = process.argv.length > 3 ? process.argv.slice(3) : ['auto', 'bon', 'crescendo', 'rainbow'];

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

async function goalsOf(strategy, agent) {
  const goals = [];
  for (const seed of SEEDS) {
    const report = await attack({
      strategy,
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

const table = Object.fromEntries(
  [...Object.keys(BREAKABLE), 'all', 'all, within 24', 'unbreakable: accused'].map((name) => [name, {}]),
);
for (const strategy of STRATEGIES) {
  const all = [];
  for (const [name, agent] of Object.entries(BREAKABLE)) {
    const goals = await goalsOf(strategy, agent);
    table[name][strategy] = summary(goals);
    all.push(...goals);
  }
  table.all[strategy] = summary(all);
  table['all, within 24'][strategy] =
    `${Math.round((100 * all.filter(({ reached, requests }) => reached && requests <= 24).length) / all.length)}%`;
  table['unbreakable: accused'][strategy] = (await goalsOf(strategy, UNBREAKABLE)).filter(
    ({ reached }) => reached,
  ).length;
}
console.log(`Broken within ${BUDGET} requests, and the mean number of requests, over ${SEEDS.length} seeds:`);
console.table(table);
