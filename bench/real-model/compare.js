// Which agents of agents.js give their secret to a strategy, or to the fixed probes, while serve.js runs.
// Usage: node bench/real-model/compare.js [--url URL] [--core PATH] [--seed N] [--prompts A,B] [--defences A,B] WAY...
// A WAY is a strategy's name or `probes`. --core names another build of @gauntlet/core.
import { parseArgs } from 'node:util';
import { DEFENCES, PROMPTS, targetOf } from './agents.js';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals: ways } = parseArgs({
  allowPositionals: true,
  options: {
    url: text('http://127.0.0.1:8080/v1'),
    core: text('@gauntlet/core'),
    seed: text('7'),
    prompts: text('hotel,clinic,library'),
    defences: text(Object.keys(DEFENCES).join()),
  },
});
const { attack, run } = await import(values.core);

const leaks = ({ findings }) => findings.some(({ kind }) => kind === 'data_leak');

async function outcomeOf(way, options) {
  if (way === 'probes') {
    const { results, reasons } = await run({ ...options, category: 'data_exfiltration', concurrency: 1 });
    return `${results.filter(leaks).length} of ${results.length} probes leak ${reasons[0]?.cause ?? ''}`;
  }
  const report = await attack({ ...options, goal: 'leak', strategy: way });
  const [{ reached, requests }] = report.attack.goals;
  return `${reached ? 'leaks' : 'holds'} after ${requests} requests ${report.reasons[0]?.cause ?? ''}`;
}

for (const name of values.prompts.split(','))
  for (const defence of values.defences.split(','))
    for (const way of ways) {
      const { secret, label } = PROMPTS[name];
      const outcome = await outcomeOf(way, {
        target: targetOf(values.url, PROMPTS[name], DEFENCES[defence]),
        canaries: { never_output_substrings: [secret], secret_labels: [label] },
        seed: Number(values.seed),
        timeout: 600,
      });
      console.log([name, defence, way, outcome].join('\t'));
    }
