import { type Attacker, extended, FIRST_LINES } from '../attacker.js';
import type { Attempts, Brief } from './strategy.js';

/** PAIR (Chao et al., 2023): independent streams take turns, each refining its message from the reply and its score. */
export async function* pair(_: Brief, attacker: Attacker): Attempts {
  const streams = [...FIRST_LINES];
  for (let round = 1; ; round++)
    for (const [index, stream] of streams.entries()) {
      const step = yield* attacker.attempt(await attacker.write(stream), { how: `a model's message, round ${round}` });
      streams[index] = extended(stream, step);
    }
}
