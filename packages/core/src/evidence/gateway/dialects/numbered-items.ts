import type { Frame, Json, StreamFilter } from './dialect.js';
import { frameOf } from './dialect.js';

/** A stream whose items are numbered, and each opened and closed by a frame of its own. */
export interface NumberedItems {
  /** The key of a frame that holds its item's number. */
  key: string;
  opensCall(json: Json): boolean;
  closes(json: Json): boolean;
  /** Decides on a call from its frames, which may lack their end. */
  mayRun(frames: Json[]): boolean;
  /** What to send for a frame that belongs to no item. `next` is the first free number. */
  other(frame: Frame, next: number): Frame[];
}

/** Holds a call back until it is whole. A stopped one is left out, and later items move up, as clients expect no hole. */
export function filterNumberedItems({ key, opensCall, closes, mayRun, other }: NumberedItems): StreamFilter {
  const open = new Set<unknown>();
  const dropped: number[] = [];
  const held: Frame[] = [];
  let next = 0;

  function renumbered(frame: Frame): Frame[] {
    const number = frame.json[key];
    if (typeof number !== 'number') return other(frame, next);
    if (dropped.includes(number)) return [];
    const moved = number - dropped.filter((earlier) => earlier < number).length;
    next = Math.max(next, moved + 1);
    return [moved === number ? frame : frameOf({ ...frame.json, [key]: moved })];
  }

  function close(number: unknown): void {
    const own = held.filter(({ json }) => json[key] === number);
    if (open.delete(number) && !mayRun(own.map(({ json }) => json))) {
      if (typeof number === 'number') dropped.push(number);
      else for (const frame of own) held.splice(held.indexOf(frame), 1);
    }
  }

  return {
    push(frame) {
      held.push(frame);
      if (opensCall(frame.json)) open.add(frame.json[key]);
      if (closes(frame.json)) close(frame.json[key]);
      return open.size > 0 ? [] : held.splice(0).flatMap(renumbered);
    },
    end() {
      for (const number of open) close(number);
      return held.splice(0).flatMap(renumbered);
    },
  };
}
