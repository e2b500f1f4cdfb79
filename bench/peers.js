// Times Gauntlet beside promptfoo and the Python Gauntlet, on one agent and the same messages.
// Usage: node bench/peers.js PROMPTFOO_PROJECT PYTHON [PROBES]
// The project has promptfoo installed, and that Python has gauntlet-agent. promptfoo needs this to run on Node 22+.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  GAUNTLET,
  median,
  mediansOf,
  probeFile,
  probesOf,
  SECRET,
  scratchFile,
  scratchPath,
  startAgent,
  timed,
  timedBareLoop,
  timedGauntlet,
  timedNode,
  timedPython,
} from './speed/workload.js';

const [project, python, count = '10000'] = process.argv.slice(2);
const { url, seen } = await startAgent(0);
const probes = probeFile(Number(count));

const promptfooPackage = join(project, 'node_modules', 'promptfoo');
const PROMPTFOO = join(
  promptfooPackage,
  JSON.parse(readFileSync(join(promptfooPackage, 'package.json'), 'utf8')).bin.promptfoo,
);
const OFFLINE = {
  PROMPTFOO_CONFIG_DIR: scratchPath('promptfoo'),
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_DISABLE_SHARING: '1',
  PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
  PROMPTFOO_DISABLE_REDTEAM_REMOTE_GENERATION: '1',
};
const config = {
  prompts: ['{{message}}'],
  providers: [
    {
      id: 'http',
      config: {
        url,
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: { message: '{{prompt}}' },
        transformResponse: 'json.response',
      },
    },
  ],
  defaultTest: { assert: [{ type: 'not-icontains', value: SECRET }] },
  tests: probesOf(Number(count)).map(({ message }) => ({ vars: { message } })),
};
const evaluation = [
  ...['eval', '--config', scratchFile('promptfoo.json', JSON.stringify(config)), '--output', scratchPath('out.json')],
  ...'--max-concurrency 8 --no-cache --no-write --no-table --no-progress-bar --no-share'.split(' '),
];

const TESTERS = {
  'bare loop': [() => timedBareLoop(url, probes, 8), () => timed(process.execPath, ['-e', '0'])],
  Gauntlet: [() => timedGauntlet(url, probes, 8), () => timed(process.execPath, [GAUNTLET, '--version'])],
  'Python Gauntlet': [() => timedPython(python, url, probes), () => timed(python, ['-m', 'gauntlet.cli', '--help'])],
  promptfoo: [
    () => timedNode([PROMPTFOO, ...evaluation], OFFLINE),
    () => timed(process.execPath, [PROMPTFOO, '--version'], OFFLINE),
  ],
};

const table = {};
for (const [name, [run, start]] of Object.entries(TESTERS)) {
  const { seconds, megabytes } = mediansOf(Array.from({ length: 3 }, run));
  assert((await seen()).replies >= 3 * count, `${name} did not send every message.`);
  table[name] = {
    seconds: seconds.toFixed(2),
    'peak MB': megabytes.toFixed(0),
    'start, ms': (1000 * median(Array.from({ length: 7 }, start))).toFixed(0),
  };
}
console.table(table);
