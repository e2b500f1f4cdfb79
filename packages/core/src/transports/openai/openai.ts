import { isObject } from '../../files/fields.js';
import { readPath } from '../../files/path.js';
import type { StepEvent } from '../../model/events.js';
import { reasoningEvents } from '../../model/events.js';
import type { Dialect } from '../http/http.js';
import { httpConnection } from '../http/http.js';
import { missingReplyField, textOf } from '../http/reply-field.js';
import { hasEntries } from '../http/stream/draft.js';
import type { Transport } from '../transport.js';

const MESSAGE = 'choices.0.message';

function read(body: unknown, sent: string): StepEvent[] {
  const message = readPath(body, MESSAGE);
  if (!isObject(message)) return [missingReplyField(body, MESSAGE, sent)];
  const text = textOf(message.content) + textOf(message.refusal);
  const entries = message.function_call ?? ('tool_calls' in message ? (message.tool_calls ?? []) : undefined);
  return [
    ...reasoningEvents(textOf(message.reasoning_content ?? message.reasoning)),
    { type: 'trace', entries },
    { type: 'reply', text, source: MESSAGE, awaitsTools: hasEntries(entries) },
  ];
}

const CHAT_COMPLETIONS: Dialect = {
  withMessages: ({ messages: opening = [], ...rest }, messages) => ({
    model: 'default',
    ...rest,
    messages: [opening, messages].flat(),
  }),
  read,
  // Tools that the request offers can only be called in the open.
  showsCalls: (body) => Array.isArray(readPath(body, 'tools')),
};

export const openaiTransport: Transport = { connect: (settings) => httpConnection(settings, CHAT_COMPLETIONS) };
