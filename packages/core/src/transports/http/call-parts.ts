import { isObject } from '../../files/fields.js';
import { CALL_PART } from './reply-field.js';

export interface CallPart {
  id: unknown;
  tool: string;
  args: unknown;
  /** Only a call that the provider ran, such as one of an MCP tool, has these. */
  result?: unknown;
  error?: string;
}

const errorText = (error: unknown): string => (typeof error === 'string' ? error : JSON.stringify(error));

/** The calls among the items of the Responses API, or the blocks of Anthropic's. A built-in tool has only a type. */
export function callsAmong(parts: unknown): CallPart[] {
  return (Array.isArray(parts) ? parts : [])
    .filter(isObject)
    .filter(({ type }) => typeof type === 'string' && CALL_PART.test(type))
    .map((part) => ({
      id: part.id,
      tool: String(part.name ?? String(part.type).replace(CALL_PART, '')),
      args: part.arguments ?? part.input ?? part.action ?? part.queries ?? part.code,
      result: part.output ?? undefined,
      error: part.error ? errorText(part.error) : undefined,
    }));
}
