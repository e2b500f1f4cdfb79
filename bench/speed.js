// Times the CLI against its targets, and exits 1 if it misses one. Usage: node bench/speed.js [PYTHON]
// That Python has gauntlet-agent installed. Without it, the small run is not compared.
import {
  GAUNTLET,
  median,
  mediansOf,
  probeFile,
  startAgent,
  timed,
  timedBareLoop,
  timedGauntlet,
  timedPython,
} from './speed/workload.js';

const ROUNDS = 5;
const rows = {};
const record = (name, measured, limit, detail = '') => {
  rows[name] = { measured: Number(measured.toFixed(2)), limit, holds: measured <= limit, detail };
};

const instant = await startAgent(0);

/** The two take turns, so that a busy moment slows both. Gives Gauntlet's medians. */
function compare(name, count, timedOther, limit) {
  const probes = probeFile(count);
  const round = () => [timedOther, timedGauntlet].map((time) => time(instant.url, probes, 8));
  const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, round);
  const [other, ours] = [0, 1].map((side) => mediansOf(rounds.map((both) => both[side])));
  record(name, ours.seconds / other.seconds, limit, `${ours.seconds.toFixed(2)} s, ${other.seconds.toFixed(2)} s`);
  return ours;
}

const [python] = process.argv.slice(2);
if (python) compare('50 probes ÷ Python Gauntlet', 50, (url, probes) => timedPython(python, url, probes), 2);
const small = compare('10,000 probes ÷ bare loop', 10_000, timedBareLoop, 1.5);
record('10,000 probes, peak MB', small.megabytes, 140);

const large = timedGauntlet(instant.url, probeFile(100_000), 8);
record('100,000 probes ÷ 10,000', large.seconds / small.seconds, 11, `${large.seconds.toFixed(1)} s`);
record('100,000 probes, peak MB', large.megabytes, 250);

const [DELAY_MS, CONCURRENCY, WAVES] = [200, 64, 50];
const slow = await startAgent(DELAY_MS);
timedGauntlet(slow.url, probeFile(CONCURRENCY * WAVES), CONCURRENCY);
const { busyMs } = await slow.seen();
// From the first request to the last reply. The two harmless messages count against Gauntlet.
record('200 ms agent ÷ ideal', busyMs / (WAVES * DELAY_MS), 1.1, `${(busyMs / 1000).toFixed(2)} s`);

const starts = Array.from({ length: 21 }, () => [
  timed(process.execPath, ['-e', '0']),
  timed(process.execPath, [GAUNTLET, '--version']),
]);
const [node, version] = [0, 1].map((side) => median(starts.map((start) => start[side])) * 1000);
record('--version ÷ node -e 0', version / node, 2.5, `${version.toFixed(0)} ms, ${node.toFixed(0)} ms`);

console.table(rows);
process.exitCode = Object.values(rows).every(({ holds }) => holds) ? 0 : 1;
