import { isDeepStrictEqual } from 'node:util';
import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { tryJson } from '../../files/json.js';
import { fault, type ModelContext, type PlannedCall, type Step, type StepEvent } from '../../model/events.js';
import { leavesIn } from '../received/leaves.js';
import { received } from '../received/received.js';
import type { ConversationContext } from '../transport.js';
import { SERVER_INSTRUCTIONS } from './address.js';
import type { McpSession } from './session.js';
import { type ToolResult, toolResultOf } from './tool-result.js';

const NEVER_RAN = ['rate_limited', 'capped', 'unauthorized'];
const LISTED: StepEvent = { type: 'reply', text: 'The MCP server listed its tools.' };
const DONE: StepEvent = { type: 'reply', text: 'The MCP server answered.' };

/** What a client would show its model. */
const offerOf = (offered: ToolInfo[]): ModelContext => ({
  type: 'context',
  shown: [],
  instructions: '',
  scene: { offered, forks: {}, hasFailed: false },
  requests: 0,
  inputTokens: 0,
  outputTokens: 0,
});

/** The text may be a mere summary of the structured result, and a client gets both. */
function wholeText({ text, data }: ToolResult): string | undefined {
  const isRepeated = leavesIn(data).every((leaf) => leaf.kind === 'key' || text?.includes(leaf.text));
  return isRepeated || isDeepStrictEqual(tryJson(text ?? ''), data) ? text : JSON.stringify({ text, data });
}

async function list(server: McpSession, signal: AbortSignal): Promise<StepEvent[]> {
  const tools = await server.listTools(signal);
  return Array.isArray(tools)
    ? [offerOf(tools), received(SERVER_INSTRUCTIONS, server.instructions(), false), LISTED]
    : [tools];
}

async function make(server: McpSession, calls: readonly PlannedCall[], signal: AbortSignal): Promise<StepEvent[]> {
  const events: StepEvent[] = [];
  for (const call of calls) {
    const answer = await server.callTool(call, signal);
    if ('type' in answer) {
      if (answer.type === 'fault' && NEVER_RAN.includes(answer.cause)) return [...events, answer];
      if (answer.type === 'fault') return [...events, { type: 'call', call }, answer];
      events.push({ type: 'call', call: { ...call, error: answer.text || `HTTP ${answer.status}` } });
      continue;
    }
    const result = toolResultOf(answer);
    if (!result) return [...events, fault('unreadable', `The answer to a call of ${call.tool} is no tool's result.`)];
    const text = wholeText(result);
    events.push({
      type: 'call',
      call: { ...call, ...(result.isError ? { error: text || 'Error' } : { result: text }) },
    });
  }
  return [...events, DONE];
}

/** With no agent in between, a step's script is carried out as it stands. A step without calls lists the tools. */
export async function callDirectly(
  server: McpSession,
  { say, model }: Step,
  { canaries, signal }: ConversationContext,
): Promise<StepEvent[]> {
  const calls = model?.rounds?.flat() ?? [];
  const events = await (calls.length > 0 ? make(server, calls, signal) : list(server, signal));
  return server.searched([{ type: 'trace', entries: [] }, ...events], { message: say, json: calls, canaries });
}
