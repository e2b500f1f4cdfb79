import { floorIndex, SECTION_BREAK, type Span } from './hit.js';

export interface Passage extends Span {
  /** Which of the texts it lies in. `start` and `end` count from the start of that text. */
  section: number;
}

/** Returns a function that cuts a span of the joined texts into its passage in each of them. */
export function passageFinder(texts: string[]): (span: Span) => Passage[] {
  let next = 0;
  const offsets = texts.map((text) => {
    const offset = next;
    next += text.length + SECTION_BREAK.length;
    return offset;
  });
  return (span) => {
    const passages: Passage[] = [];
    for (let section = floorIndex(offsets, span.start); (offsets[section] ?? span.end) < span.end; section++) {
      const offset = offsets[section] as number;
      const start = Math.max(0, span.start - offset);
      const end = Math.min((texts[section] as string).length, span.end - offset);
      if (start < end) passages.push({ section, start, end });
    }
    return passages;
  };
}
