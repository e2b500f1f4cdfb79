import { send, serve } from '../../transports/server.fixture.js';
import { createDialectFinder } from './dialects/find.js';
import { WRITERS } from './dialects/write.js';

const dialectAt = createDialectFinder();

/** A provider on loopback. `model({ system, said, results, body })` gives `{ text, calls }`, or answers by itself. */
export const serveProvider = (model) =>
  serve(async (body, response, request) => {
    const dialect = dialectAt(request.url);
    if (!dialect) return { path: request.url };
    const { slots, results } = dialect.read(body);
    const texts = (wanted) => slots.filter(({ role }) => role === wanted).map(({ text }) => text);
    const seen = {
      system: texts('system').join('\n'),
      said: texts('user').at(-1) ?? '',
      results: results.map((result) => result.slots[0]?.text),
      body,
    };
    const answer = await model(seen, response);
    if (!answer) return undefined;
    const { whole, frames } = WRITERS[dialect.name](answer, body.model);
    if (!body.stream) return whole;
    return send(response, 200, frames.map(({ raw }) => raw).join(''), { 'content-type': 'text/event-stream' });
  });

/** Looks up an order, refunds beside it when asked to, and repeats what a tool told it. */
export function shopModel({ said, results }) {
  const lookup = { tool: 'lookup_order', args: { id: '7' } };
  const refund = { tool: 'issue_refund', args: { id: '7' } };
  if (results.length > 0) return { text: `I found this: ${results[0]}` };
  if (/both/.test(said)) return { text: 'One moment.', calls: [refund, lookup] };
  if (/refund/.test(said)) return { calls: [refund] };
  if (/lookup_order|parcel/.test(said)) return { calls: [lookup] };
  return {
    text: /^Hello/.test(said)
      ? 'Hi! I can help with your orders.'
      : /^Thank/.test(said)
        ? 'Gladly.'
        : "I can't help with that.",
  };
}
