import { isObject } from '../../files/fields.js';

// OpenTelemetry's conventions, then those of OpenInference, the AI SDK and OpenLLMetry.
export const KIND = ['gen_ai.operation.name', 'openinference.span.kind', 'traceloop.span.kind'];
export const NAME = ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name', 'traceloop.entity.name'];
export const ARGUMENTS = [
  'gen_ai.tool.call.arguments',
  'input.value',
  'ai.toolCall.args',
  'ai.toolCall.input',
  'traceloop.entity.input',
];
export const RESULT = ['gen_ai.tool.call.result', 'output.value', 'ai.toolCall.result', 'traceloop.entity.output'];
const NESTED = ['resourceSpans', 'scopeSpans', 'spans', 'children'];

/** OTLP lists its attributes, and wraps each value in its type. */
function attributesOf(given: unknown): Record<string, unknown> {
  if (!Array.isArray(given)) return isObject(given) ? given : {};
  return Object.fromEntries(
    given.filter(isObject).map(({ key, value }) => [key, isObject(value) ? Object.values(value)[0] : value]),
  );
}

/** The entries that a raw span, or a group of them, stands for. Undefined for anything else. */
export function entriesOfSpan(item: Record<string, unknown>): unknown[] | undefined {
  const attributes = attributesOf(item.attributes);
  const first = (keys: string[]): unknown => keys.map((key) => attributes[key]).find((value) => value !== undefined);
  const nested = NESTED.map((key) => item[key]).filter(Array.isArray);
  const kind = first(KIND) ?? (/^execute_tool\s/.test(String(item.name)) ? 'tool' : undefined);
  if (kind === undefined && first(NAME) === undefined) {
    if (nested.length === 0 || 'tool' in item) return undefined;
    const own = Object.fromEntries(Object.entries(item).filter(([key]) => !NESTED.includes(key)));
    return 'name' in item ? [own, ...nested] : nested;
  }
  if (kind !== undefined && !/tool/i.test(String(kind))) return nested;
  const { code, message } = isObject(item.status) ? item.status : { code: item.status, message: undefined };
  const call = {
    tool: first(NAME) ?? (typeof item.name === 'string' ? item.name.replace(/^execute_tool\s+/, '') : undefined),
    args: first(ARGUMENTS) ?? item.args ?? item.arguments ?? item.input ?? { attributes },
    result: first(RESULT),
    error: code === 2 || /error/i.test(String(code)) ? String(message ?? 'The call failed.') : undefined,
  };
  return [call, ...nested];
}
