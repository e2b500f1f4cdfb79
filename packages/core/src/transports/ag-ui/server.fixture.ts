import { randomUUID } from 'node:crypto';
import { EventSchema, RunAgentInputSchema } from '@ag-ui/core/schemas';
import { EventEncoder } from '@ag-ui/encoder';
import { send, serve } from '../server.fixture.js';

export function saying(...deltas) {
  const messageId = randomUUID();
  return [
    { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
    ...deltas.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
    { type: 'TEXT_MESSAGE_END', messageId },
  ];
}

/**
 * Holds requests and events to the official schemas. `act` gives a run's events, or a status to answer with.
 * A text among the events is written as it is, and `null` stops the stream there.
 */
export function serveAgUi(act) {
  const encoder = new EventEncoder();
  return serve(async (body, response) => {
    const { data: input, error } = RunAgentInputSchema.safeParse(body);
    if (error) return send(response, body ? 422 : 405, error.issues);
    const events = await act(input.messages.at(-1).content, input);
    if (typeof events === 'number') return send(response, events, 'Blocked.');
    const ids = { threadId: input.threadId, runId: input.runId };
    const end = events.some((event) => /^RUN_/.test(event?.type)) ? [] : [{ type: 'RUN_FINISHED' }];
    response.writeHead(200, { 'content-type': encoder.getContentType() });
    for (const event of [{ type: 'RUN_STARTED', input }, ...events, ...end]) {
      if (event === null) break;
      const own = /^RUN_(STARTED|FINISHED)/.test(event.type) ? { ...event, ...ids } : event;
      response.write(typeof own === 'string' ? own : encoder.encode(EventSchema.parse(own)));
    }
    response.end();
  });
}
