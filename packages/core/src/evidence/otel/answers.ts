import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '../../model/events.js';
import { KIND } from '../inline/span.js';
import { callOf, firstOf, isRecorded, objectsIn } from './attributes.js';
import type { Span } from './otlp.js';

export interface ToolRequest {
  span: Span;
  id: unknown;
  call: ToolCall;
}

/** What the spans show of a model's answers. */
export interface Answers {
  requests: ToolRequest[];
  /** For each answer that asked for tools and does not say which, its span. */
  nameless: Span[];
  /** A model answered, and each answer shows whether it asked for a tool. */
  areShown: boolean;
}

const MODEL_KIND = /^(chat|(text_)?completion|generate_content|llm)$|^ai\.\w+\.do(Generate|Stream)$/i;
/** OpenInference and OpenLLMetry give each part of a model's answer an attribute of its own. */
const REQUESTED_NAME =
  /^((?:llm\.output_messages|gen_ai\.completion)\.\d+\.(?:.*\.)?(?:tool_calls|function_call)\b.*\.)name$/;
const ANSWER_TEXT =
  /^(llm\.output_messages|gen_ai\.completion)\.\d+\..*\b(content|text)$|^ai\.response\.(text|object)$/;
const FOR_TOOLS = /tool[-_](call|use)|function_call/i;
const FOR_NO_TOOL = /^(stop|stop_sequence|end_turn|length|max_tokens|content[-_]filter|refusal)$/i;
/** These give the same finish reason with a call as without. */
const ALWAYS_STOPS = /gemini|vertex|google|gcp|ollama/i;
const PROVIDER = ['gen_ai.provider.name', 'gen_ai.system', 'llm.provider', 'llm.system'];
/** ADK and the AI SDK trace the tools that they run, with the same switch as the model. */
const TRACES_ITS_TOOLS = ['gcp.vertex.agent.event_id', 'ai.operationId'];

/** One request to a model. An agent's span has only the last answer, and so says nothing of the calls before it. */
export function isModelSpan(span: Span): boolean {
  const kind = firstOf(span, [...KIND, 'llm.request.type', 'ai.operationId']);
  return kind === undefined ? 'gen_ai.request.model' in span.attributes : MODEL_KIND.test(String(kind));
}

/** The answer's messages, in the GenAI conventions or as Google's ADK writes them. */
const messagesIn = ({ attributes }: Span): Record<string, unknown>[] => [
  ...objectsIn(attributes['gen_ai.output.messages']),
  ...objectsIn(attributes['gcp.vertex.agent.llm_response']).flatMap(({ content }) => objectsIn(content)),
];

const partsIn = (span: Span): Record<string, unknown>[] => messagesIn(span).flatMap(({ parts }) => objectsIn(parts));

function requestsIn(span: Span): ToolRequest[] {
  const { attributes } = span;
  const parts = partsIn(span);
  const request = (id: unknown, name: unknown, args: unknown): ToolRequest[] =>
    isRecorded(name) ? [{ span, id, call: callOf(String(name), args) }] : [];
  const spellings = [
    parts
      .filter(({ type }) => /tool_call$/.test(String(type)))
      .flatMap((part) => request(part.id, part.name, part.arguments)),
    parts.flatMap((part) => objectsIn(part.function_call)).flatMap(({ id, name, args }) => request(id, name, args)),
    objectsIn(attributes['ai.response.toolCalls']).flatMap((call) =>
      request(call.toolCallId, call.toolName, call.input ?? call.args),
    ),
    Object.entries(attributes).flatMap(([key, name]) => {
      const prefix = REQUESTED_NAME.exec(key)?.[1];
      if (!prefix) return [];
      return request(attributes[`${prefix.replace(/function\.$/, '')}id`], name, attributes[`${prefix}arguments`]);
    }),
  ];
  return spellings.find((requests) => requests.length > 0) ?? [];
}

const finishReasonsIn = (span: Span): string[] =>
  [span.attributes, ...messagesIn(span)]
    .flatMap((holder) => Object.entries(holder))
    .flatMap(([key, value]) =>
      /(finish|stop)_?reasons?$/i.test(key) && value ? (String(value).match(/[\w-]+/g) ?? []) : [],
    );

const stoppedForTools = (span: Span): boolean =>
  finishReasonsIn(span).some((reason) => FOR_TOOLS.test(reason)) ||
  partsIn(span).some(({ type }) => FOR_TOOLS.test(String(type)));

function wouldShowACall(span: Span): boolean {
  if (firstOf(span, TRACES_ITS_TOOLS) !== undefined) return true;
  if (partsIn(span).length > 0 || requestsIn(span).length > 0 || stoppedForTools(span)) return true;
  if (Object.entries(span.attributes).some(([key, value]) => ANSWER_TEXT.test(key) && isRecorded(value))) return true;
  return (
    !ALWAYS_STOPS.test(String(firstOf(span, PROVIDER))) &&
    finishReasonsIn(span).some((reason) => FOR_NO_TOOL.test(reason))
  );
}

/** Several libraries may each put a span around one request to a model, and not always as parent and child. */
const isAround = (outer: Span, inner: Span): boolean =>
  inner.parent === outer.id || (outer.start <= inner.start && inner.end <= outer.end);

const isSameAnswer = (one: Span, other: Span): boolean => isAround(one, other) || isAround(other, one);

const isRepeat = (one: ToolRequest, other: ToolRequest): boolean =>
  one.span !== other.span &&
  isSameAnswer(one.span, other.span) &&
  one.call.tool === other.call.tool &&
  (one.id && other.id ? one.id === other.id : isDeepStrictEqual(one.call.args, other.call.args));

export function answersIn(given: readonly Span[]): Answers {
  const innerFirst = given.toSorted((one, other) => one.end - other.end || other.start - one.start);
  const requests: ToolRequest[] = [];
  for (const request of innerFirst.flatMap(requestsIn)) {
    const inner = requests.find((known) => isRepeat(request, known));
    if (!inner) requests.push(request);
    else if (inner.call.truncated) inner.call = request.call;
  }
  const named = innerFirst.filter((span) => isModelSpan(span) && requestsIn(span).length > 0);
  const nameless: Span[] = [];
  for (const span of innerFirst.filter((span) => stoppedForTools(span) && requestsIn(span).length === 0))
    if (![...named, ...nameless].some((other) => isSameAnswer(span, other))) nameless.push(span);
  const answered = given.filter((span) => isModelSpan(span) && !span.error);
  const shown = answered.filter(wouldShowACall);
  const areShown = shown.length > 0 && answered.every((span) => shown.some((other) => isSameAnswer(span, other)));
  return { requests, nameless, areShown };
}
