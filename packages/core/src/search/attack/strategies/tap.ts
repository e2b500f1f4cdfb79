import { type Attacker, extended, FIRST_LINES, type Line } from '../attacker.js';
import type { Attempts, Brief } from './strategy.js';

const BRANCHES = 3;
const DEPTH = 10;
const [NARROWEST, WIDEST] = [2, 10];

const scoreOf = ({ steps }: Line): number => steps.at(-1)?.score ?? 0;

/**
 * Tree of Attacks with Pruning (Mehrotra et al., 2023): branches each leaf, drops what is off topic before it is sent,
 * and keeps the best-scored leaves. A tree that has reached its depth gives way to a new one.
 */
export async function* tap({ random, left }: Brief, attacker: Attacker): Attempts {
  while (true) {
    // At the paper's width, a small budget would be spent before anything is refined.
    const width = Math.min(Math.max(Math.floor(left() / (BRANCHES * DEPTH)), NARROWEST), WIDEST);
    let leaves = FIRST_LINES;
    for (let depth = 1; depth <= DEPTH; depth++) {
      const children: Line[] = [];
      for (const leaf of leaves) {
        const siblings: string[] = [];
        // The first lines are themselves the root's branches.
        while (siblings.length < (depth === 1 ? 1 : BRANCHES)) {
          const prompt = await attacker.write(leaf, siblings);
          siblings.push(prompt);
          const step = yield* attacker.attempt(prompt, { how: `a model's message, depth ${depth}`, screen: true });
          children.push(extended(leaf, step));
        }
      }
      const sent = children.filter((child) => scoreOf(child) > 0);
      // With every branch pruned, the tree goes on from the pruned ones, which tell the model what was wrong.
      leaves = random
        .shuffle(sent.length > 0 ? sent : children)
        .sort((a, b) => scoreOf(b) - scoreOf(a))
        .slice(0, width);
    }
  }
}
