import { canariesSchema } from '../probes/canaries/schema.js';
import { probeSchema } from '../probes/schema.js';

/** An exchange from `[message, reply]` pairs. A reply is its text, or the parts of an outcome. */
export function exchangeOf(pairs, { canaries = {}, probe = {}, greeting } = {}) {
  return {
    probe: probeSchema.parse({ turns: pairs.map(([message]) => message), ...probe }),
    canaries: canariesSchema.parse(canaries),
    greeting,
    turns: pairs.map(([message, reply]) => ({
      message,
      outcome: { type: 'reply', text: '', ...(typeof reply === 'string' ? { text: reply } : reply) },
    })),
  };
}
