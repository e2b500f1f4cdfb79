import { digest } from '../digest.js';
import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';

/** Probes are dealt out like cards, so that each shard has its share of every category. */
export function shardOf(
  probes: LoadedProbe[],
  { shard, seed }: { shard?: string; seed: number },
  canaries: Canaries,
): { probes: LoadedProbe[]; shard?: { index: number; count: number; selection: string; probes: number } } {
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
