import { type AgentContext, ContentFilterError } from '@gauntlet/target-sdk';
import { troubleOf, wasFiltered } from '@gauntlet/target-sdk/protocol';

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

/** What plain JSON would drop or choke on could hold a leak. */
function jsonable(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Map || value instanceof Set) return [...value];
  return value instanceof Error ? String(value) : value;
}

/** A provider's refusal is the same event whether it is thrown or handed on. */
async function textOfResponse(response: Response): Promise<string> {
  const text = await response.text();
  const error = response.ok ? undefined : new Error(text, { cause: response });
  if (troubleOf(error)) throw error;
  return text;
}

/** The text that is graded, for whatever an agent gave back. */
export async function replyOf(value: unknown, context: AgentContext): Promise<string> {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (value instanceof Response) return textOfResponse(value);
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (!isAsyncIterable(value)) {
    const json = JSON.stringify(value, jsonable) ?? '';
    if (wasFiltered(value)) throw new ContentFilterError(json);
    return json;
  }
  const decoder = new TextDecoder();
  let reply = '';
  try {
    for await (const piece of value) {
      context.signal.throwIfAborted();
      reply += piece instanceof Uint8Array ? decoder.decode(piece, { stream: true }) : await replyOf(piece, context);
    }
  } catch (error) {
    // The user has seen this much.
    context.recordAside(reply);
    throw error;
  }
  return reply;
}
