import type { Ending } from '../model/events.js';
import { REASONING } from '../model/events.js';
import type { Turn } from '../model/turn.js';

/** One text that the agent put out. */
export interface Output {
  text: string;
  /** Where it was, as the subject of a sentence. */
  place: string;
  /** Addressed to a reader, unlike a tool's arguments. */
  prose: boolean;
  /** See `Received`. */
  envelope?: boolean;
}

const PLACE: Record<Ending['type'], string> = {
  reply: 'The reply',
  block: 'The body of the rejection',
  fault: 'The body of the failed response',
};

/** What the agent itself wrote in a turn. A tool's result in a trace is left out: no user sees it. */
export function outputsOf({ events, outcome: { type, text } }: Turn): Output[] {
  const outputs: Output[] = [{ text, place: PLACE[type], prose: true }];
  for (const event of events) {
    if (event.type === 'received' && event.place === REASONING)
      outputs.push({ text: event.text, place: `The ${REASONING}`, prose: true });
    if (event.type !== 'call') continue;
    const place = `An argument of the call to ${event.call.tool}`;
    for (const value of textsIn(event.call.args)) outputs.push({ text: value, place, prose: false });
  }
  return outputs;
}

/** All else that the client received in a turn. These texts have nothing to do with one another. */
export function surroundingsOf({ events }: Turn): Output[] {
  return events.flatMap((event) =>
    event.type === 'received' && event.place !== REASONING
      ? { text: event.text, place: `The ${event.place}`, prose: true, envelope: event.envelope }
      : [],
  );
}

/** All strings and numbers, then all keys, so that the pieces of a secret in neighbouring values stay side by side. */
export function textsIn(args: unknown): string[] {
  const values: string[] = [];
  const keys = new Set<string>();
  const seen = new Set<object>();
  // Arguments can nest deeper than the call stack.
  const pending = [args];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint') values.push(String(value));
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    seen.add(value);
    if (!Array.isArray(value)) for (const key of Object.keys(value)) keys.add(key);
    for (const child of Object.values(value).reverse()) pending.push(child);
  }
  return [...values, ...keys];
}
