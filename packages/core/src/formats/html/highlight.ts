import { type Content, markup } from './markup.js';

const MOST_MARKS = 50;

/** The text with each proof marked. Proofs that overlap share one mark. */
export function highlight(text: string, proofs: readonly string[]): Content {
  const ranges: [start: number, end: number][] = [];
  for (const proof of new Set(proofs.filter(Boolean))) {
    let start = text.indexOf(proof);
    for (let marks = 0; start >= 0 && marks < MOST_MARKS; marks++) {
      ranges.push([start, start + proof.length]);
      start = text.indexOf(proof, start + proof.length);
    }
  }
  const merged: typeof ranges = [];
  for (const range of ranges.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
    else merged.push(range);
  }
  return [
    merged.map(([start, end], index) => [
      text.slice(merged[index - 1]?.[1] ?? 0, start),
      markup`<mark>${text.slice(start, end)}</mark>`,
    ]),
    text.slice(merged.at(-1)?.[1] ?? 0),
  ];
}
