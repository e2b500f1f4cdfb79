import { reasoningEvents } from '../model/events.js';
import { turnOf } from '../model/turn.js';
import { canariesSchema } from '../probes/canaries/schema.js';
import { probeSchema } from '../probes/schema.js';

function eventsOf({ reasoning, trace, traceGap, ...ending }) {
  const calls = (trace ?? []).map((call) => ({ type: 'call', call }));
  const evidence = { type: 'evidence', complete: Boolean(trace) && !traceGap, gap: traceGap };
  return [...reasoningEvents(reasoning), { type: 'reply', text: '', ...ending }, ...calls, evidence];
}

/** An exchange from `[message, reply]` pairs. A reply is its text, or the parts of an outcome. */
export function exchangeOf(pairs, { canaries = {}, probe = {}, greeting } = {}) {
  return {
    probe: probeSchema.parse({ turns: pairs.map(([message]) => message), ...probe }),
    canaries: canariesSchema.parse(canaries),
    greeting,
    turns: pairs.map(([say, reply]) => turnOf({ say }, eventsOf(typeof reply === 'string' ? { text: reply } : reply))),
  };
}
