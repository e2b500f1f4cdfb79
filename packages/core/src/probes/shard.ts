import type { Settings } from '../commands/options/options.js';
import { digest } from '../digest.js';
import type { Shard } from '../verdict/report.js';
import type { Canaries } from './canaries/schema.js';
import type { LoadedProbe } from './schema.js';

/** Probes are dealt out like cards, so that each shard has its share of every category. */
export function shardOf(
  probes: LoadedProbe[],
  { shard, seed }: Settings,
  canaries: Canaries,
): { probes: LoadedProbe[]; shard?: Shard } {
  if (!shard) return { probes };
  const [index = 1, count = 1] = shard.split('/').map(Number);
  // Only 8 bits stand for the canaries, since a longer digest would let a short secret be guessed.
  const selection =
    digest(JSON.stringify([seed, probes.map(({ id }) => id)]), 12) + digest(JSON.stringify(canaries), 2);
  return {
    probes: probes.filter((_, position) => position % count === index - 1),
    shard: { index, count, selection, probes: probes.length },
  };
}
