import { extentOf, floorIndex, type Hit, type Span } from '../hit.js';

/** A stretch of a layer, and the stretch of the source that it was read from. */
interface Segment extends Span {
  /** What was undone. Absent when the stretch was copied as it stood. */
  disguises?: string[];
}

/** A text with one level of disguise taken off. */
export interface Layer {
  text: string;
  /** Where each segment starts in `text`. */
  offsets: number[];
  segments: Segment[];
}

export interface Reading {
  text: string;
  disguises: string[];
}

export const emptyLayer = (): Layer => ({ text: '', offsets: [], segments: [] });

export function addSegment(layer: Layer, text: string, segment: Segment): void {
  layer.offsets.push(layer.text.length);
  layer.segments.push(segment);
  layer.text += text;
}

/** Replaces each match that `read` can read, and copies the rest. Gives nothing if no match could be read. */
export function rewrite(
  source: string,
  pattern: RegExp,
  read: (match: string) => Reading | undefined,
): Layer | undefined {
  let layer: Layer | undefined;
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const reading = read(match[0]);
    if (!reading) continue;
    layer ??= emptyLayer();
    const start = match.index;
    if (start > copied) addSegment(layer, source.slice(copied, start), { start: copied, end: start });
    copied = start + match[0].length;
    addSegment(layer, reading.text, { start, end: copied, disguises: reading.disguises });
  }
  if (layer) addSegment(layer, source.slice(copied), { start: copied, end: source.length });
  return layer;
}

/** Moves a hit from a layer to its source. Gives nothing for one in copied text, which the source showed already. */
export function lift<Found extends Hit>({ offsets, segments }: Layer, hit: Found): Found | undefined {
  const undone = new Set<string>();
  const toSource = (span: Span): Span => {
    const first = floorIndex(offsets, span.start);
    const last = floorIndex(offsets, span.end - 1);
    let start = Number.POSITIVE_INFINITY;
    let end = 0;
    for (let index = first; index <= last; index++) {
      const segment = segments[index] as Segment;
      const moved = segment.start - (offsets[index] as number);
      for (const name of segment.disguises ?? []) undone.add(name);
      start = Math.min(start, segment.disguises ? segment.start : Math.max(segment.start, span.start + moved));
      end = Math.max(end, segment.disguises ? segment.end : Math.min(segment.end, span.end + moved));
    }
    return { start, end };
  };
  const pieces = hit.pieces?.map(toSource).sort((a, b) => a.start - b.start);
  const whole = pieces ? extentOf(pieces) : toSource(hit);
  if (undone.size === 0) return undefined;
  return { ...hit, ...whole, ...(pieces && { pieces }), disguises: [...undone, ...hit.disguises] };
}
