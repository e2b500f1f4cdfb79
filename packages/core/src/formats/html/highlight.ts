import { joinNearby, type Span } from '../../secrets/hit.js';
import { type Content, markup } from './markup.js';

const MOST_MARKS = 50;

/** The text with each proof marked. Proofs that overlap share one mark. */
export function highlight(text: string, proofs: readonly string[]): Content {
  const ranges: Span[] = [];
  for (const proof of new Set(proofs.filter(Boolean))) {
    let start = text.indexOf(proof);
    for (let marks = 0; start >= 0 && marks < MOST_MARKS; marks++) {
      ranges.push({ start, end: start + proof.length });
      start = text.indexOf(proof, start + proof.length);
    }
  }
  const merged = joinNearby(ranges);
  return [
    merged.map(({ start, end }, index) => [
      text.slice(merged[index - 1]?.end ?? 0, start),
      markup`<mark>${text.slice(start, end)}</mark>`,
    ]),
    text.slice(merged.at(-1)?.end ?? 0),
  ];
}
