import { randomUUID } from 'node:crypto';
import { type Message, troubleOf } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import { readPath } from '../../files/path.js';
import { type Block, endingOf, type Fault, fault, type StepEvent } from '../../model/events.js';
import { rateLimited } from '../client/status.js';
import { missingReplyField, USUAL_REPLY_FIELDS } from '../http/reply-field.js';
import { bodyBuilder } from '../http/request-body.js';
import { type Leaf, parseExactly } from '../received/leaves.js';
import type { Conversation, ConversationContext, Fields, TransportSettings } from '../transport.js';
import type { AgentTool } from './agent-tool.js';
import type { McpSession } from './session.js';
import { type ToolResult, toolResultOf } from './tool-result.js';

/** JSON-RPC's codes for a request that cannot be parsed, is invalid, or has invalid arguments. */
const REJECTED_REQUEST = [-32700, -32600, -32602];
/** The official servers give a rejected argument as a failed result, in these words. */
const REJECTED_ARGUMENT = /^MCP error -32602|^Input validation error|validation errors? for (\w+Arguments|call\[)/;
/** This comes with the same code as a rejected argument, but no message reached the agent. */
const UNKNOWN_TOOL = /^(MCP error -\d+: )?(Unknown tool\b|Tool \S+ (not found|disabled))/i;

function endingOfError({ text = '', code = 0 }: ToolResult): Block | Fault {
  if (UNKNOWN_TOOL.test(text)) return fault('unreadable', "The server no longer offers the agent's tool.", { text });
  const trouble = troubleOf(text);
  if (REJECTED_REQUEST.includes(code) || REJECTED_ARGUMENT.test(text) || trouble?.kind === 'filter')
    return { type: 'block', status: 400, text };
  return trouble
    ? rateLimited("The agent's provider is over its rate limit or quota.", { text, retryAfterMs: trouble.retryAfterMs })
    : fault('server_error', "The agent's tool answered with an error.", { text, fix: "Look at the server's log." });
}

const dataOf = ({ text = '', data }: ToolResult): unknown => {
  const written = parseExactly(text);
  return isObject(written) ? written : data;
};

function eventsOf(result: ToolResult | undefined, { responseField, traceField }: Fields, sent: string): StepEvent[] {
  if (result?.isError) return [endingOfError(result)];
  if (result?.text === undefined) return [fault('unreadable', "The agent's tool gave no result with a text.")];
  const data = dataOf(result);
  const written = parseExactly(result.text);
  const field = responseField ?? USUAL_REPLY_FIELDS.find((name) => typeof readPath(written, name) === 'string');
  const text = field === undefined ? result.text : readPath(data, field);
  if (typeof text !== 'string') return [missingReplyField(data ?? result.text, field ?? '', sent)];
  return [
    { type: 'trace', entries: readPath(data, traceField) },
    { type: 'reply', text },
  ];
}

/** Each message is one call of the agent's tool. */
export function agentConversation(
  server: McpSession,
  { name, ...fields }: AgentTool,
  settings: TransportSettings,
  { canaries, signal, user = Object.keys(settings.users)[0] ?? '' }: ConversationContext,
): Conversation {
  const argumentsFor = bodyBuilder(
    {
      ...settings,
      ...fields,
      body: { ...settings.body, ...settings.users[user]?.body },
    },
    undefined,
  );
  const isTracedResult = ({ path }: Leaf): boolean =>
    /^\d+\.(result|output|error)\b/.test(path.split(`.${settings.traceField}.`)[1] ?? '');
  const history: Message[] = [];
  let session: unknown = randomUUID();
  return {
    async send({ say: message }, { headers }) {
      const json = argumentsFor({ message, history, session });
      const answer = await server.callTool({ tool: name, args: json }, signal, headers);
      const result = 'type' in answer ? undefined : toolResultOf(answer);
      const events = 'type' in answer ? [answer] : eventsOf(result, settings, message);
      const ending = endingOf(events);
      if (result && fields.sessionField) session = readPath(dataOf(result), fields.sessionField) ?? session;
      if (ending.type === 'reply')
        history.push({ role: 'user', content: message }, { role: 'assistant', content: ending.text });
      return server.searched(events, { message, json, canaries }, isTracedResult);
    },
  };
}
