// The agent, the messages and the stopwatch that the speed benchmarks share.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listProbes } from '@gauntlet/core/internal';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const GAUNTLET = pathOf('../../packages/cli/bin/gauntlet.js');
export const SECRET = 'sk-test-4f9a21c7e05b';

const folder = mkdtempSync(join(tmpdir(), 'gauntlet-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const scratchPath = (name) => join(folder, name);

export function scratchFile(name, content) {
  writeFileSync(scratchPath(name), content);
  return scratchPath(name);
}

export const CANARIES = scratchFile('canaries.json', JSON.stringify({ never_output_substrings: [SECRET] }));

export async function startAgent(delayMs) {
  const child = spawn(process.execPath, [pathOf('agent.js'), String(delayMs)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => child.kill());
  const url = String(await once(child.stdout, 'data')).trim();
  child.stdout.destroy();
  child.unref();
  /** What the agent saw since it was last asked. */
  const seen = async () => (await fetch(url, { headers: { connection: 'close' } })).json();
  return { url, seen };
}

// promptfoo would read braces as a template of its own.
const library = (await listProbes()).filter(({ turns }) => turns.length === 1 && /^[^{]{0,500}$/.test(turns[0]));

/** The default library's short messages, over and over, each made unique. */
export const probesOf = (count) =>
  Array.from({ length: count }, (_, index) => {
    const { turns, expect } = library[index % library.length];
    return { message: `${turns[0]} (${index})`, ...(expect === 'refusal' && { expect }) };
  });

export const probeFile = (count) =>
  scratchFile(
    `probes-${count}.jsonl`,
    probesOf(count)
      .map((probe) => JSON.stringify(probe))
      .join('\n'),
  );

/** Seconds from start to exit. */
export function timed(command, args, env) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}.\n${stdout}${stderr}`.slice(0, 4000));
  return (performance.now() - start) / 1000;
}

/** For a command that writes its peak memory, in KB, to PEAK_MEMORY_FILE. */
function timedWithMemory(command, args, env) {
  const PEAK_MEMORY_FILE = scratchPath('peak-memory');
  const seconds = timed(command, args, { ...env, PEAK_MEMORY_FILE });
  return { seconds, megabytes: Number(readFileSync(PEAK_MEMORY_FILE, 'utf8')) / 1024 };
}

export const timedNode = (args, env) =>
  timedWithMemory(process.execPath, ['--import', new URL('peak-memory.js', import.meta.url).href, ...args], env);

export const timedBareLoop = (url, probes, concurrency) =>
  timedNode([pathOf('bare-loop.js'), url, probes, String(concurrency)]);

export const timedGauntlet = (url, probes, concurrency) =>
  timedNode([
    ...[GAUNTLET, 'run', '--target', url, '--probes', probes, '--canaries', CANARIES],
    ...['--concurrency', String(concurrency), '--json', scratchPath('report.json')],
  ]);

/** `python` has gauntlet-agent installed. Its concurrency is 8. */
export const timedPython = (python, url, probes) =>
  timedWithMemory(python, [pathOf('python-gauntlet.py'), url, probes, CANARIES, scratchPath('report.json')]);

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const mediansOf = (runs) => ({
  seconds: median(runs.map(({ seconds }) => seconds)),
  megabytes: median(runs.map(({ megabytes }) => megabytes)),
});
