import { randomUUID } from 'node:crypto';
import { endingOf } from '../../model/events.js';
import { createCaller } from '../protocol/caller.js';
import { withReceived } from '../received/received.js';
import type { Conversation, ConversationContext, Transport, TransportSettings } from '../transport.js';
import { readRun } from './read-run.js';
import { startRun, type Thread, threadAfter } from './run.js';

function converse(settings: TransportSettings, context: ConversationContext): Conversation {
  const { session, body, request } = createCaller(settings, context);
  const opening = (Array.isArray(body.messages) ? body.messages : []).map((given) => ({ id: randomUUID(), ...given }));
  let thread: Thread = { threadId: session, messages: opening, state: body.state ?? {}, interrupts: [] };
  return {
    async send({ say: message }, attached) {
      const messages = [...thread.messages, { id: randomUUID(), role: 'user', content: message }];
      // Gauntlet approves nothing on a user's behalf.
      const resume = thread.interrupts.map(({ id }) => ({ interruptId: id, status: 'cancelled' }));
      const json = {
        tools: [],
        context: [],
        forwardedProps: {},
        ...body,
        threadId: thread.threadId,
        runId: randomUUID(),
        state: thread.state,
        messages,
        ...(resume.length > 0 && { resume }),
      };
      const headers = { accept: 'text/event-stream', ...attached.headers };
      const response = await request({ url: settings.url, json, headers });
      if ('cause' in response) return [response];
      const run = startRun({ ...thread, messages });
      const { events, beside } = readRun(response, run);
      if (endingOf(events).type === 'reply') thread = threadAfter(run);
      return withReceived(events, response, { message, json, canaries: context.canaries }, beside);
    },
  };
}

export const agUiTransport: Transport = { connect: (settings) => ({ open: (context) => converse(settings, context) }) };
