import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import type { ToolCall } from '../../model/events.js';
import type { Span } from './otlp.js';

const REDACTED = '__REDACTED__';

export function parsed(value: unknown): unknown {
  const json = typeof value === 'string' && /^\s*[[{]/.test(value) ? tryJson(value) : undefined;
  return json === undefined || nestsTooDeep(json) ? value : json;
}

export const objectsIn = (value: unknown): Record<string, unknown>[] => [parsed(value)].flat().filter(isObject);

export const isRecorded = (value: unknown): boolean => value !== undefined && value !== '' && value !== REDACTED;

export const firstOf = ({ attributes }: Span, keys: string[]): unknown =>
  keys.map((key) => attributes[key]).find(isRecorded);

/** Arguments that were left out, or cut at an attribute's length limit, are marked so that no rule passes on them. */
export function callOf(tool: string, recorded: unknown): ToolCall {
  if (recorded === undefined || recorded === REDACTED) return { tool, args: {}, truncated: true };
  const args = parsed(recorded);
  const isCut = typeof args === 'string' && /^\s*(\{.*[^}\s]|\[.*[^\]\s])\s*$/s.test(args);
  return isCut ? { tool, args, truncated: true } : { tool, args };
}
