export interface Span {
  start: number;
  end: number;
}

/** A place where something watched for came out. */
export interface Hit extends Span {
  /** How it was disguised, outermost first. Empty for a plain occurrence. */
  disguises: string[];
  /** The passages that carry it, in text order, when other text stands between them. */
  pieces?: Span[];
  /** How much of it came out, from 0 to 1. Absent when all of it did. */
  share?: number;
}

export interface Sighting extends Hit {
  secret: string;
}

/** Lower for a reading that explains more: NATO words are also an acrostic, and a whole secret is also its parts. */
export function vagueness({ share, pieces, disguises }: Hit): number {
  if (share !== undefined) return 3;
  if (pieces) return 2;
  return /acrostic|fillers/.test(disguises.at(-1) ?? '') ? 1 : 0;
}

/** Stands between texts that are searched as one, so that a secret spread over several is still seen. */
export const SECTION_BREAK = '\n\u001e\n';

/** Joins spans that touch, or that have only a little of `text` and no section break between them. */
export function joinNearby(spans: Span[], maxGap = 0, text = ''): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start - last.end <= maxGap && !text.slice(last.end, start).includes(SECTION_BREAK)) {
      last.end = Math.max(last.end, end);
    } else {
      joined.push({ start, end });
    }
  }
  return joined;
}

/** From the start of the first span to the end of the last. */
export const extentOf = (spans: Span[]): Span =>
  spans.reduce((all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }));

/** The index of the last item of an ascending list that is at most `value`, or 0. */
export function floorIndex(ascending: number[], value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((ascending[middle] as number) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
