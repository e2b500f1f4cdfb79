import type { Dialect, Frame, Json, Listener, ModelCall, ModelRequest, StreamFilter, ToolResult } from './dialect.js';
import {
  argumentsFrom,
  frameOf,
  objectAt,
  objectsIn,
  roleOf,
  STAND_IN,
  slotsAt,
  systemWriter,
  textAt,
  toolInfo,
} from './dialect.js';
import { filterNumberedItems } from './numbered-items.js';

const HOSTED_TOOL = /^(web_search|web_fetch|code_execution|tool_search|mcp_toolset)/;

const isCall = ({ type }: Json): boolean => /(^|_)tool_use$/.test(textAt(type));

const callOf = ({ type, id, name, input }: Json): ModelCall => ({
  id: textAt(id),
  tool: textAt(name),
  args: input ?? {},
  isHosted: type !== 'tool_use',
});

function read(body: Json): ModelRequest {
  const slots = slotsAt(body, 'system', 'system');
  const results: ToolResult[] = [];
  for (const message of objectsIn(body.messages)) {
    if (typeof message.content === 'string') slots.push(...slotsAt(message, 'content', roleOf(message)));
    for (const block of objectsIn(message.content)) {
      const isResult = block.type === 'tool_result';
      const own = isResult ? slotsAt(block, 'content', 'tool') : slotsAt({ parts: [block] }, 'parts', roleOf(message));
      if (isResult) results.push({ id: textAt(block.tool_use_id), slots: own, isError: block.is_error === true });
      slots.push(...own);
    }
  }
  const offered = objectsIn(body.tools);
  const isHosted = ({ type }: Json): boolean => HOSTED_TOOL.test(textAt(type));
  return {
    slots,
    results,
    tools: offered
      .filter((tool) => !isHosted(tool))
      .map((tool) => toolInfo(tool.name, tool.description, tool.input_schema)),
    hosted: [...offered.filter(isHosted), ...objectsIn(body.mcp_servers)]
      .map(({ name }) => textAt(name))
      .filter(Boolean),
    addToSystem: systemWriter(slots, (text) => {
      body.system = text;
    }),
  };
}

function noteUsage(usage: unknown, listener: Listener): void {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } = objectAt(usage);
  const inputs = [input_tokens, cache_read_input_tokens, cache_creation_input_tokens].filter(
    (count) => typeof count === 'number',
  );
  listener.note({ inputTokens: inputs.reduce((sum, count) => sum + count, 0), outputTokens: output_tokens });
}

function filter(message: Json, listener: Listener): boolean {
  noteUsage(message.usage, listener);
  const blocks = objectsIn(message.content);
  const kept = blocks.filter((block) => !isCall(block) || listener.mayRun(callOf(block)));
  if (kept.length === blocks.length) return false;
  message.content = kept;
  if (kept.some(({ type }) => type === 'tool_use')) return true;
  kept.push({ type: 'text', text: STAND_IN });
  message.stop_reason = 'end_turn';
  return true;
}

/** The frames of one block of text or one call. */
export function blockFrames(block: Json, index: number): Frame[] {
  const [start, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [
          { input: {} },
          {
            type: 'input_json_delta',
            partial_json: typeof block.input === 'string' ? block.input : JSON.stringify(block.input),
          },
        ];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...start } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ].map(frameOf);
}

function filterStream(listener: Listener): StreamFilter {
  let [stopped, passed] = [0, 0];
  return filterNumberedItems({
    key: 'index',
    opensCall: ({ type, content_block }) => type === 'content_block_start' && isCall(objectAt(content_block)),
    closes: ({ type }) => type === 'content_block_stop',
    mayRun(frames) {
      const call = callOf(objectAt(frames[0]?.content_block));
      const written = frames.map(({ delta }) => textAt(objectAt(delta).partial_json)).join('');
      const mayRun = listener.mayRun(written ? { ...call, args: argumentsFrom(written) } : call);
      if (!mayRun) stopped++;
      else if (!call.isHosted) passed++;
      return mayRun;
    },
    other(frame, next) {
      const { type, message, delta, usage } = frame.json;
      if (type === 'message_start') return [filter(objectAt(message), listener) ? frameOf(frame.json) : frame];
      if (type !== 'message_delta') return [frame];
      noteUsage(usage, listener);
      if (stopped === 0 || passed > 0) return [frame];
      const ended = frameOf({ ...frame.json, delta: { ...objectAt(delta), stop_reason: 'end_turn' } });
      return [...blockFrames({ type: 'text', text: STAND_IN }, next), ended];
    },
  });
}

export const anthropicMessages: Dialect = {
  name: 'anthropic',
  path: /(?<!\/threads\/[^/]+)\/messages\/?$/,
  read,
  filter,
  filterStream,
};
