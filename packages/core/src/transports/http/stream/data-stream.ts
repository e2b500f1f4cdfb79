import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import type { Frame } from './frames.js';

/** The stream of AI SDK 4: a code, a colon and JSON on each line. */
export const DATA_STREAM = /^[\da-k]:["[{].*["\]}]\r?\n/;

function chunkOf(code: string, value: unknown): Record<string, unknown> {
  const { toolCallId, toolName, args, argsTextDelta, result } = isObject(value)
    ? value
    : ({} as Record<string, unknown>);
  const chunks: Record<string, Record<string, unknown>> = {
    0: { type: 'text-delta', delta: value },
    3: { type: 'error', errorText: value },
    9: { type: 'tool-input-available', toolCallId, toolName, input: args },
    a: { type: 'tool-output-available', toolCallId, output: result },
    b: { type: 'tool-input-start', toolCallId, toolName },
    c: { type: 'tool-input-delta', toolCallId, inputTextDelta: argsTextDelta },
    d: { type: 'finish', data: value },
    e: { type: 'finish-step', data: value },
    f: { type: 'start-step', data: value },
    g: { type: 'reasoning-delta', delta: value },
  };
  return chunks[code] ?? { type: 'data-part', data: value };
}

/** Each line as the chunk that later versions of the AI SDK send in its place. */
export function uiChunksOf(text: string): Frame[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const data = line.slice(2);
      const value = tryJson(data);
      return { data, json: value === undefined ? undefined : chunkOf(line.charAt(0), value) };
    });
}
