import { AsyncLocalStorage } from 'node:async_hooks';
import type { Received, StepEvent } from '../../model/events.js';
import type { HttpClient, HttpResponse } from '../client/client.js';
import { USUAL_REPLY_FIELDS } from '../http/reply-field.js';
import { besideTheReply } from '../http/stream/beside.js';
import { framesOf } from '../http/stream/frames.js';
import type { Connection } from '../transport.js';
import { type Leaf, leavesIn, parseExactly } from './leaves.js';
import { received, receivedAt, withReceived } from './received.js';

interface Exchange {
  json: unknown;
  response: HttpResponse;
}

/** Each of `others` takes out one leaf, so that a second copy of its text, as in a debug field, stays. */
function less(leaves: Leaf[], others: Leaf[]): Leaf[] {
  const counts = new Map<string, number>();
  for (const { text } of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return leaves.filter(({ text }) => {
    const count = counts.get(text) ?? 0;
    counts.set(text, count - 1);
    return count <= 0;
  });
}

/** All that a body held, but the results of the calls that the transport reports. */
function inUnknownBody(response: HttpResponse, events: StepEvent[], traceField: string): Received[] {
  const traces = events.flatMap((event) => (event.type === 'trace' ? [event.entries] : []));
  const results = less(leavesIn(traces), leavesIn(traces, traces));
  const body = parseExactly(response.text);
  const frames = framesOf(response, body !== undefined);
  const texts = results.map(({ text }) => text);
  if (frames) return besideTheReply(frames, () => texts, traceField);
  if (body === undefined) return [received('body', response.text, false)];
  return less(leavesIn(body), results)
    .filter(({ kind, text }) => kind !== 'key' || ![...USUAL_REPLY_FIELDS, traceField].includes(text))
    .map(receivedAt);
}

export interface Exchanges extends Pick<HttpClient, 'request'> {
  /** Adds to each step's events what `request` received for it. */
  searched(connection: Connection): Connection;
}

/** A plugin's transport reports what it chooses to, but its client has received more. */
export function recordExchanges(send: HttpClient['request'], traceField: string): Exchanges {
  const step = new AsyncLocalStorage<{ exchanges: Exchange[]; hasEnded: boolean; user?: string }>();
  // What comes outside any step is searched with the next one to end.
  const strays: Exchange[] = [];
  return {
    async request(wanted) {
      const current = step.getStore();
      // A plugin that knows nothing of users still sends as the right one.
      const response = await send({ user: current?.user, ...wanted });
      if (!('cause' in response))
        (current && !current.hasEnded ? current.exchanges : strays).push({ json: wanted.json, response });
      return response;
    },
    searched: (connection) => ({
      ...connection,
      open(context) {
        const conversation = connection.open(context);
        const sent: unknown[] = [];
        return {
          async send(wanted, attached) {
            const current = { exchanges: [] as Exchange[], hasEnded: false, user: context.user };
            const reported = await step.run(current, () => conversation.send(wanted, attached));
            current.hasEnded = true;
            const exchanges = [...strays.splice(0), ...current.exchanges];
            sent.push(wanted.say, ...exchanges.map(({ json }) => json));
            const request = { message: wanted.say, json: sent, canaries: context.canaries };
            return exchanges.reduce(
              (events, { response }) =>
                withReceived(events, response, request, () => inUnknownBody(response, reported, traceField)),
              reported,
            );
          },
        };
      },
    }),
  };
}
