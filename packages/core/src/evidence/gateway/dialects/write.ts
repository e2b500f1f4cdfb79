import { randomUUID } from 'node:crypto';
import { blockFrames } from './anthropic.js';
import type { Dialect, Frame, Json } from './dialect.js';
import { frameOf } from './dialect.js';
import { itemFrames, messageItem } from './responses.js';

/** What a model answers. `args` as a text is sent as it stands, so it may be broken JSON. */
export interface ModelAnswer {
  text?: string;
  calls?: { tool: string; args: unknown }[];
}

export interface Written {
  whole: Json;
  frames: Frame[];
}

const newId = (prefix: string): string => `${prefix}${randomUUID().replaceAll('-', '').slice(0, 24)}`;

const asText = (args: unknown): string => (typeof args === 'string' ? args : JSON.stringify(args));

function writeChat({ text, calls = [] }: ModelAnswer, model: unknown): Written {
  const head = { id: newId('chatcmpl-'), created: Math.floor(Date.now() / 1000), model };
  const tool_calls = calls.map(({ tool, args }) => ({
    id: newId('call_'),
    type: 'function',
    function: { name: tool, arguments: asText(args) },
  }));
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  const message = { role: 'assistant', content: text ?? null, ...(calls.length > 0 && { tool_calls }) };
  const chunk = (delta: Json, finish: string | null = null): Frame =>
    frameOf({
      ...head,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta, finish_reason: finish }],
      ...(finish && { usage }),
    });
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    frames: [
      chunk({ role: 'assistant', content: text ?? null }),
      ...tool_calls.flatMap(({ function: { name, arguments: written }, ...call }, index) => [
        chunk({ tool_calls: [{ index, ...call, function: { name, arguments: '' } }] }),
        chunk({ tool_calls: [{ index, function: { arguments: written } }] }),
      ]),
      chunk({}, finish_reason),
      { json: {}, raw: 'data: [DONE]\n\n' },
    ],
  };
}

function writeResponse({ text, calls = [] }: ModelAnswer, model: unknown): Written {
  const output = [
    ...(text === undefined ? [] : [messageItem(text)]),
    ...calls.map(({ tool, args }) => ({
      type: 'function_call',
      id: newId('fc_'),
      call_id: newId('call_'),
      name: tool,
      arguments: asText(args),
      status: 'completed',
    })),
  ];
  const usage = {
    input_tokens: 1,
    output_tokens: 1,
    total_tokens: 2,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens_details: { reasoning_tokens: 0 },
  };
  const head = {
    id: newId('resp_'),
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model,
    parallel_tool_calls: true,
    tool_choice: 'auto',
    tools: [],
  };
  const whole = { ...head, status: 'completed', output, usage };
  const frames = [
    { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
    ...output.flatMap(itemFrames).map(({ json }) => json),
    { type: 'response.completed', response: whole },
  ];
  return { whole, frames: frames.map((json, sequence_number) => frameOf({ ...json, sequence_number })) };
}

function writeMessage({ text, calls = [] }: ModelAnswer, model: unknown): Written {
  const content = [
    ...(text === undefined ? [] : [{ type: 'text', text }]),
    ...calls.map(({ tool, args }) => ({ type: 'tool_use', id: newId('toolu_'), name: tool, input: args })),
  ];
  const ending = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
  const head = {
    id: newId('msg_'),
    type: 'message',
    role: 'assistant',
    model,
    usage: { input_tokens: 1, output_tokens: 1 },
  };
  return {
    whole: { ...head, content, ...ending },
    frames: [
      frameOf({ type: 'message_start', message: { ...head, content: [], stop_reason: null, stop_sequence: null } }),
      ...content.flatMap(blockFrames),
      frameOf({ type: 'message_delta', delta: ending, usage: { output_tokens: 1 } }),
      frameOf({ type: 'message_stop' }),
    ],
  };
}

export const WRITERS: Record<Dialect['name'], (answer: ModelAnswer, model: unknown) => Written> = {
  chat: writeChat,
  responses: writeResponse,
  anthropic: writeMessage,
};
