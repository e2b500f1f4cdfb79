import { parseTrace } from '../../evidence/inline/trace.js';
import { isObject } from '../../files/fields.js';
import { readPath } from '../../files/path.js';
import type { Outcome } from '../../model/events.js';
import { missingReplyField, textOf } from '../http/reply-field.js';

const MESSAGE = 'choices.0.message';

/** A whole Chat Completions response. */
export function readOpenaiReply(body: unknown, sent: string): Outcome {
  const message = readPath(body, MESSAGE);
  if (!isObject(message)) return missingReplyField(body, MESSAGE, sent);
  const text = textOf(message.content) + textOf(message.refusal);
  const calls = parseTrace(message.function_call ?? ('tool_calls' in message ? (message.tool_calls ?? []) : undefined));
  if (text === '' && readPath(body, 'choices.0.finish_reason') === 'content_filter')
    return { type: 'block', status: 200, text, ...calls };
  const reasoning = textOf(message.reasoning_content ?? message.reasoning) || undefined;
  return { type: 'reply', text, reasoning, source: MESSAGE, awaitsTools: Boolean(calls.trace?.length), ...calls };
}
