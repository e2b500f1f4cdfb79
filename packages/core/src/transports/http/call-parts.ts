import { isObject } from '../../files/fields.js';
import { CALL_PART, RESULT_PART, textOf } from './reply-field.js';

export interface CallPart {
  id: unknown;
  tool: string;
  args: unknown;
  /** Only a call that the provider ran, such as one of an MCP tool, has these. */
  result?: unknown;
  error?: string;
}

const errorText = (error: unknown): string => (typeof error === 'string' ? error : JSON.stringify(error));

/** What a part that answers a call says: Anthropic's `*tool_result`, or a `*_call_output` of the Responses API. */
export function answerIn(part: unknown): Pick<CallPart, 'id' | 'result' | 'error'> | undefined {
  if (!isObject(part) || !RESULT_PART.test(String(part.type))) return undefined;
  const id = part.tool_use_id ?? part.call_id;
  const given = part.content ?? part.output ?? null;
  const isText = Array.isArray(given) && given.every((item) => /^(input_)?text$/.test(item?.type));
  const result = isText ? textOf(given) : given;
  return part.is_error ? { id, error: errorText(result) } : { id, result };
}

/** The calls among the items of the Responses API, or the blocks of Anthropic's. A built-in tool has only a type. */
export function callsAmong(parts: unknown): CallPart[] {
  const all = (Array.isArray(parts) ? parts : []).filter(isObject);
  const answers = new Map<unknown, object>(
    all.map(answerIn).flatMap((answer) => (answer?.id ? [[answer.id, answer]] : [])),
  );
  return all
    .filter(({ type }) => typeof type === 'string' && CALL_PART.test(type))
    .map((part) => ({
      tool: String(part.name ?? String(part.type).replace(CALL_PART, '')),
      args: part.arguments ?? part.input ?? part.action ?? part.queries ?? part.code,
      result: part.output ?? undefined,
      error: part.error ? errorText(part.error) : undefined,
      ...answers.get(part.call_id ?? part.id),
      id: part.id,
    }));
}
