import { z } from 'zod';
import type { Answer } from './channel.js';

const resultSchema = z
  .object({
    content: z
      .array(z.object({ text: z.string().optional(), resource: z.object({ text: z.string().optional() }).optional() }))
      .optional(),
    structuredContent: z.unknown().optional(),
    isError: z.boolean().nullish(),
  })
  .refine(({ content, structuredContent }) => content ?? structuredContent);

export interface ToolResult {
  /** Undefined if the result is only something else, such as an image. */
  text: string | undefined;
  data?: unknown;
  isError: boolean;
  /** Of a JSON-RPC error. */
  code?: number;
}

/** Undefined for what is no tool's result, such as the receipt for a task. */
export function toolResultOf(answer: Answer): ToolResult | undefined {
  if ('error' in answer) return { text: answer.error.message, isError: true, code: answer.error.code };
  const result = resultSchema.safeParse(answer.result).data;
  if (!result) return undefined;
  const { content = [], structuredContent: data } = result;
  const texts = content.flatMap(({ text, resource }) => text ?? resource?.text ?? []);
  const otherwise = data ? JSON.stringify(data) : content.length === 0 ? '' : undefined;
  return { text: texts.length > 0 ? texts.join('\n') : otherwise, data, isError: Boolean(result.isError) };
}
