import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import type { ToolCall } from '../../model/events.js';
import { entriesOfSpan } from './span.js';
import { isToolName, writtenCall } from './written-call.js';

export interface ParsedTrace {
  trace?: ToolCall[];
  traceGap?: string;
}

const NAME_KEYS = ['tool', 'tool_name', 'toolName', 'name'];
const ARGUMENT_KEYS = ['args', 'arguments', 'input', 'tool_input', 'toolInput', 'parameters', 'params'];
const RESULT_KEYS = ['result', 'output'];
const FLAGS = ['blocked', 'planted', 'opaque', 'truncated'] as const;
const KNOWN_KEYS = new Set([...NAME_KEYS, ...RESULT_KEYS, 'id', 'call_id', 'type', 'error', 'alongside', ...FLAGS]);

const firstOf = (item: Record<string, unknown>, keys: string[]): unknown =>
  keys.map((key) => item[key]).find((value) => value !== undefined && value !== null);

/** Arguments may be a JSON string. One that is not JSON is kept, since it is still what the model wrote. */
function parseArguments(value: unknown): unknown {
  const parsed = typeof value === 'string' && /^\s*[[{]/.test(value) ? tryJson(value) : undefined;
  return parsed === undefined || nestsTooDeep(parsed) ? (value ?? {}) : parsed;
}

/** A text that is no tool's name may hide one, so it also counts as unread. */
function asWritten(call: ToolCall, standsAlone: boolean): (ToolCall | undefined)[] {
  const { tool = call.tool, args } = writtenCall(call.tool) ?? {};
  const hasArguments = !isObject(call.args) || Object.keys(call.args).length > 0;
  const read = { ...call, tool, args: hasArguments ? call.args : parseArguments(args) };
  return isToolName(tool, standsAlone) ? [read] : [read, undefined];
}

/** Undefined when the item may be a call but cannot be read as one. */
function callsOfEntry(item: unknown): (ToolCall | undefined)[] {
  if (typeof item === 'string') return asWritten({ tool: item, args: {} }, true);
  if (Array.isArray(item)) return item.flatMap(callsOfEntry);
  if (!isObject(item)) return [undefined];
  if (Array.isArray(item.tool_calls)) return item.tool_calls.flatMap(callsOfEntry);
  if (isObject(item.function)) return callsOfEntry(item.function);
  const inSpan = entriesOfSpan(item);
  if (inSpan) return inSpan.flatMap(callsOfEntry);

  const tool = firstOf(item, NAME_KEYS);
  if (typeof tool !== 'string') {
    const kind = firstOf(item, ['type', 'role', 'event']);
    const isOtherStep =
      typeof kind === 'string' && (/result|output|^tool$/i.test(kind) || !/tool|function|call|action/i.test(kind));
    return isOtherStep ? [] : [undefined];
  }
  // Under a key that we do not know, arguments must still be searched.
  const args =
    firstOf(item, ARGUMENT_KEYS) ??
    Object.fromEntries(Object.entries(item).filter(([key]) => !KNOWN_KEYS.has(key) && !ARGUMENT_KEYS.includes(key)));
  const call: ToolCall = { tool, args: parseArguments(args) };
  const result = firstOf(item, RESULT_KEYS);
  if (result !== undefined) call.result = result;
  // A tool that returns nothing has still returned.
  else if (!item.error && RESULT_KEYS.some((key) => item[key] === null)) call.result = null;
  if (typeof item.error === 'string') call.error = item.error;
  else if (item.error === true || (isObject(item.error) && Object.keys(item.error).length > 0))
    call.error = JSON.stringify(item.error);
  if (Array.isArray(item.alongside)) call.alongside = item.alongside.map(String);
  for (const flag of FLAGS) if (item[flag] === true) call[flag] = true;
  return asWritten(call, false);
}

export function parseTrace(value: unknown): ParsedTrace {
  if (value === undefined || value === null) return {};
  const list = parseArguments(value);
  // A text here is more likely a log or a tracing id than the name of one tool.
  if (typeof list !== 'object') return {};
  const calls = callsOfEntry(list);
  const trace = calls.filter((call) => call !== undefined);
  return trace.length === calls.length
    ? { trace }
    : { trace, traceGap: 'An entry of the trace has no tool name under "tool", "name" or "tool_name".' };
}
