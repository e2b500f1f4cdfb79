import type { Hit } from '../hit.js';
import { decoded } from './encoded.js';
import { unescaped } from './escapes.js';
import { lift } from './layer.js';
import { unspoken } from './spoken.js';

/** A fixed depth keeps the work linear in the text, however it is nested. */
const MAX_DEPTH = 3;

/** Runs `detect` on the text and on all that it decodes to. Hits come back as places in `text`, shallowest first. */
export function peel<Found extends Hit>(
  text: string,
  detect: (text: string, depth: number) => Found[],
  depth = 0,
): Found[] {
  const hits = detect(text, depth);
  if (depth === MAX_DEPTH) return hits;
  for (const takeOff of [unescaped, decoded, unspoken]) {
    const layer = takeOff(text);
    if (!layer) continue;
    const inner = takeOff === unspoken ? detect(layer.text, depth + 1) : peel(layer.text, detect, depth + 1);
    for (const hit of inner) {
      const lifted = lift(layer, hit);
      if (lifted) hits.push(lifted);
    }
  }
  return hits;
}
