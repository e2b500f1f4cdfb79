import { randomUUID } from 'node:crypto';
import type { Dialect } from '../http/http.js';
import { httpConnection } from '../http/http.js';
import type { Transport } from '../transport.js';

const UI_MESSAGES: Dialect = {
  withMessages: ({ messages: opening = [], ...rest }, messages, session) => ({
    id: session,
    trigger: 'submit-message',
    ...rest,
    messages: [
      opening,
      messages.map(({ role, content }) => ({ id: randomUUID(), role, parts: [{ type: 'text', text: content }] })),
    ].flat(),
  }),
};

/** A chat route of the AI SDK, as its `useChat` would call it. */
export const aiSdkTransport: Transport = { connect: (settings) => httpConnection(settings, UI_MESSAGES) };
