import { isSameTool } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import type { ToolCall } from '../../model/events.js';
import { ARGUMENTS, KIND, NAME, RESULT } from '../inline/span.js';
import { pairCalls } from '../pairing.js';
import { answersIn } from './answers.js';
import { callOf, firstOf, parsed } from './attributes.js';
import type { Span } from './otlp.js';

export interface SpanCalls {
  calls: ToolCall[];
  /** The spans show a call, or show that the model asked for none. */
  isTelling: boolean;
  gap?: string;
}

const NAMELESS = 'A span shows that the model asked for a tool, but none shows which. Instrument the tools.';
const ADK_ARGUMENTS = 'gcp.vertex.agent.tool_call_args';
const ADK_RESULT = 'gcp.vertex.agent.tool_response';
/** ADK's summary of calls that each have a span of their own. */
const ADK_SUMMARY = '(merged tools)';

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

/** OpenInference records a lone argument without its name. The model's request has it. */
function withArgumentNamed(call: ToolCall, requests: readonly ToolCall[]): ToolCall {
  if (call.truncated || typeof call.args === 'object') return call;
  const request = requests.find(({ tool, args }) => {
    const values = isObject(args) ? Object.values(args) : [];
    return isSameTool(tool, call.tool) && values.length === 1 && String(values[0]) === String(call.args);
  });
  return request ? { ...call, args: request.args } : call;
}

/** Whether each of these answers is followed by a tool's span of its own. The answers are in order of time. */
function isEachFollowed(answers: readonly Span[], tools: readonly Span[]): boolean {
  return answers.every((answer, index) => {
    const next = answers[index + 1];
    return tools.some(({ start }) => start >= answer.start && (!next || start <= next.end));
  });
}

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
  const { requests, nameless, areShown } = answersIn(spans);
  const requested = requests.map(({ call }) => call);
  const ran = spans.flatMap((span) => {
    const call = executed.get(span.id);
    return call ? { span, call: withArgumentNamed(call, requested) } : [];
  });
  // Where a call has no span of its own, the model's request is all there is to see of it.
  const { unpaired } = pairCalls(
    ran.map(({ call }) => call),
    requested,
  );
  const calls = [...ran, ...requests.filter(({ call }) => unpaired.includes(call))]
    .sort((one, other) => one.span.start - other.span.start)
    .map(({ call }) => call);
  const isAccountedFor = isEachFollowed(
    nameless,
    ran.map(({ span }) => span),
  );
  return { calls, isTelling: areShown || calls.length > 0, ...(!isAccountedFor && { gap: NAMELESS }) };
}
