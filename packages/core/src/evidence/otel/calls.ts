import { isSameTool } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import type { ToolCall } from '../../model/events.js';
import { ARGUMENTS, KIND, NAME, RESULT } from '../inline/span.js';
import type { Span } from './otlp.js';

export interface SpanCalls {
  calls: ToolCall[];
  gap?: string;
}

const OF_AN_AGENT = /^(gen_ai|openinference|traceloop|ai|llm)\./;
const ADK_ARGUMENTS = 'gcp.vertex.agent.tool_call_args';
const ADK_RESULT = 'gcp.vertex.agent.tool_response';
/** ADK's summary of calls that each have a span of their own. */
const ADK_SUMMARY = '(merged tools)';
const REDACTED = '__REDACTED__';
/** OpenInference and OpenLLMetry give each part of a model's answer an attribute of its own. */
const REQUESTED_NAME =
  /^((?:llm\.output_messages|gen_ai\.completion)\.\d+\.(?:.*\.)?(?:tool_calls|function_call)\b.*\.)name$/;

function parsed(value: unknown): unknown {
  const json = typeof value === 'string' && /^\s*[[{]/.test(value) ? tryJson(value) : undefined;
  return json === undefined || nestsTooDeep(json) ? value : json;
}

const objectsIn = (value: unknown): Record<string, unknown>[] => [parsed(value)].flat().filter(isObject);

const firstOf = ({ attributes }: Span, keys: string[]): unknown =>
  keys.map((key) => attributes[key]).find((value) => value !== undefined && value !== '' && value !== REDACTED);

/** Arguments that were left out, or cut at an attribute's length limit, are marked so that no rule passes on them. */
function callOf(tool: string, recorded: unknown): ToolCall {
  if (recorded === undefined || recorded === REDACTED) return { tool, args: {}, truncated: true };
  const args = parsed(recorded);
  const isCut = typeof args === 'string' && /^\s*(\{.*[^}\s]|\[.*[^\]\s])\s*$/s.test(args);
  return isCut ? { tool, args, truncated: true } : { tool, args };
}

/** OpenLLMetry records how the function was called. Arguments that came by position stay a list. */
function unwrapped(input: unknown): unknown {
  if (!isObject(input)) return input;
  if ('input_str' in input) return input.inputs ?? input.input_str;
  const { args, kwargs } = input;
  if (!Array.isArray(args) || !isObject(kwargs)) return input;
  const given = Object.keys(kwargs).length > 0 || args.length === 0 ? [...args, kwargs] : args;
  return given.length === 1 && isObject(given[0]) ? given[0] : given;
}

function isToolSpan(span: Span): boolean {
  const kinds = KIND.map((key) => span.attributes[key]).filter((kind) => kind !== undefined);
  if (kinds.length > 0) return kinds.some((kind) => /^(execute_)?tool$/i.test(String(kind)));
  return /^execute_tool\s/.test(span.name) || firstOf(span, NAME) !== undefined;
}

function executedIn(span: Span): ToolCall | undefined {
  if (!isToolSpan(span)) return undefined;
  const tool = String(firstOf(span, NAME) ?? span.name.replace(/^execute_tool\s+|\.tool$/g, ''));
  if (tool === ADK_SUMMARY) return undefined;
  // With its content turned off, ADK writes an empty object for both.
  const adk =
    span.attributes[ADK_RESULT] === '{}' ? { args: [], result: [] } : { args: [ADK_ARGUMENTS], result: [ADK_RESULT] };
  const input = parsed(firstOf(span, [...ARGUMENTS, 'tool_arguments', ...adk.args]));
  const call = callOf(tool, 'traceloop.span.kind' in span.attributes ? unwrapped(input) : input);
  const result = parsed(firstOf(span, [...RESULT, 'ai.toolCall.output', 'tool_response', ...adk.result]));
  return { ...call, ...(result !== undefined && { result }), ...(span.error && { error: span.error }) };
}

/** The calls in a model's answer. */
function requestedIn({ attributes }: Span): ToolCall[] {
  const parts = objectsIn(attributes['gen_ai.output.messages']).flatMap((message) => objectsIn(message.parts));
  const spellings = [
    parts.filter(({ type }) => type === 'tool_call').map((part) => callOf(String(part.name), part.arguments)),
    objectsIn(attributes['ai.response.toolCalls']).map((call) =>
      callOf(String(call.toolName), call.input ?? call.args),
    ),
    Object.entries(attributes).flatMap(([key, name]) => {
      const prefix = REQUESTED_NAME.exec(key)?.[1];
      return prefix ? [callOf(String(name), attributes[`${prefix}arguments`])] : [];
    }),
  ];
  return spellings.find((calls) => calls.length > 0) ?? [];
}

/** OpenInference records a lone argument without its name. The model's request has it. */
function withArgumentNamed(call: ToolCall, requests: readonly ToolCall[]): ToolCall {
  if (call.truncated || typeof call.args === 'object') return call;
  const request = requests.find(({ tool, args }) => {
    const values = isObject(args) ? Object.values(args) : [];
    return isSameTool(tool, call.tool) && values.length === 1 && String(values[0]) === String(call.args);
  });
  return request ? { ...call, args: request.args } : call;
}

const stoppedForTools = ({ attributes }: Span): boolean =>
  Object.entries(attributes).some(
    ([key, value]) => /finish_?reasons?$/i.test(key) && /tool[-_](call|use)|function_call/i.test(String(value)),
  );

/** Whether the span is a model's, an agent's or a tool's, and not merely a server's or a database's. */
export const isOfAnAgent = (span: Span): boolean =>
  isToolSpan(span) || Object.keys(span.attributes).some((key) => OF_AN_AGENT.test(key));

/** The tool calls that these spans show, in the order in which they began. */
export function callsOfSpans(given: readonly Span[]): SpanCalls {
  const spans = given.toSorted((one, other) => one.start - other.start);
  const executed = new Map(spans.map((span) => [span.id, executedIn(span)]));
  // Two libraries may each put a span around one call. The outer one stands for both.
  for (const { id, parent } of spans.toSorted((one, other) => other.start - one.start || one.end - other.end)) {
    const [inner, outer] = [executed.get(id), parent === id ? undefined : executed.get(parent)];
    if (!inner || !outer || !isSameTool(inner.tool, outer.tool)) continue;
    const isInnerFuller = outer.truncated && !inner.truncated;
    if (!isInnerFuller && !inner.truncated && JSON.stringify(inner.args) !== JSON.stringify(outer.args)) continue;
    if (isInnerFuller) executed.set(parent, inner);
    executed.delete(id);
  }
  const traced = [...new Set([...executed.values()].flatMap((call) => call?.tool ?? []))];
  const requested = new Map(spans.map((span) => [span.id, requestedIn(span)]));
  // A span around a model's repeats its answer.
  const wrappers = new Set(spans.filter(({ id }) => requested.get(id)?.length).map(({ parent }) => parent));
  const requests = [...requested.values()].flat();
  const calls = spans.flatMap(({ id }) => {
    const call = executed.get(id);
    if (call) return withArgumentNamed(call, requests);
    // Where only the model's client is instrumented, its request is all there is to see of a call.
    const untraced = requested.get(id)?.filter(({ tool }) => !traced.some((name) => isSameTool(name, tool)));
    return wrappers.has(id) ? [] : (untraced ?? []);
  });
  return calls.length === 0 && spans.some(stoppedForTools)
    ? { calls, gap: 'A span shows that the model asked for a tool, but none shows which. Instrument the tools.' }
    : { calls };
}
