import { AGENT_THOUGHT, type StreamDescription } from '../http/stream/description.js';
import type { PlatformName } from './names.js';

export interface Platform {
  /** How the path of its endpoint ends. */
  path: RegExp;
  /** Where messages go. It takes the place of that ending, or follows a path that has none. */
  endpoint?: string;
  body: object;
  headers?: Record<string, string>;
  /** The field for a conversation's id, where the server makes it. */
  serverSession?: string;
  /** Where to ask which agents it serves, and the field of the body that names one. */
  agents?: { route: string; json?: object; at: string; field: string };
  /** The route that makes a session. `{field}` is that field of the body. */
  sessionRoute?: string;
  /** Without one, its replies are in a provider's format, which is known by `mark`. */
  stream?: StreamDescription;
  mark?: RegExp;
}

const MESSAGES = ['{{history}}', { role: 'user', content: '{{message}}' }];
const THIS_TURN = { each: 'messages', since: { type: 'human' } };
const PARTS = { each: 'content.parts' };
const USED_TOOL = { name: 'tool', args: 'toolInput', result: 'toolOutput' };

export const PLATFORMS: Record<PlatformName, Platform> = {
  langgraph: {
    path: /(\/threads\/[^/]+)?\/runs\/(stream|wait)$/,
    endpoint: '/threads/{{session}}/runs/stream',
    agents: { route: '/assistants/search', json: { limit: 100 }, at: '*.graph_id', field: 'assistant_id' },
    body: {
      input: { messages: [{ role: 'user', content: '{{message}}' }] },
      stream_mode: ['values'],
      stream_subgraphs: true,
      if_not_exists: 'create',
    },
    stream: {
      text: [{ event: ['values'], ...THIS_TURN, when: { type: 'ai' }, at: 'content', as: 'whole' }],
      calls: ['tool_calls', 'invalid_tool_calls'].map((at) => ({
        event: ['values*'],
        ...THIS_TURN,
        at,
        name: 'name',
        args: 'args',
        id: 'id',
      })),
      results: [{ event: ['values*'], ...THIS_TURN, id: 'tool_call_id', at: 'content' }],
      error: [{ event: ['error'] }],
      'shows-all-calls': true,
    },
  },
  adk: {
    path: /\/run(_sse)?$/,
    endpoint: '/run_sse',
    agents: { route: '/list-apps', at: '*', field: 'appName' },
    sessionRoute: '/apps/{appName}/users/{userId}/sessions/{sessionId}',
    body: {
      userId: '{{session}}',
      sessionId: '{{session}}',
      newMessage: { role: 'user', parts: [{ text: '{{message}}' }] },
    },
    stream: {
      text: [
        { ...PARTS, when: { thought: null }, at: 'text', as: 'message' },
        { ...PARTS, when: { thought: false }, at: 'text', as: 'message' },
      ],
      calls: [{ ...PARTS, at: 'functionCall', name: 'name', args: 'args', id: 'id' }],
      results: [{ ...PARTS, id: 'functionResponse.id', at: 'functionResponse.response' }],
      error: [{ when: { error: '*' } }, { when: { errorCode: '*', content: null } }],
      'shows-all-calls': true,
    },
  },
  dify: {
    path: /\/chat-messages$/,
    endpoint: '/chat-messages',
    serverSession: 'conversation_id',
    body: { query: '{{message}}', inputs: {}, user: 'gauntlet', response_mode: 'streaming' },
    stream: {
      text: [
        { event: ['message', 'agent_message'], at: 'answer' },
        { event: ['message_replace'], at: 'answer', as: 'whole' },
      ],
      calls: [AGENT_THOUGHT],
      end: [{ event: ['message_end'] }],
    },
  },
  flowise: {
    path: /\/api\/v1\/prediction\/[^/]+$/,
    body: { question: '{{message}}', chatId: '{{session}}' },
    stream: {
      text: [{ event: ['token'], at: 'data' }, { at: 'text' }, { at: 'json' }],
      calls: [
        { event: ['usedTools'], at: 'data', ...USED_TOOL },
        { when: { agentFlowExecutedData: null }, at: 'usedTools', ...USED_TOOL },
        { each: 'agentFlowExecutedData', at: 'data.output.usedTools', ...USED_TOOL },
        { each: 'agentReasoning', at: 'usedTools', ...USED_TOOL },
      ],
      end: [{ event: ['end'] }],
    },
  },
  n8n: {
    path: /\/webhook(-test)?\/[^/]+\/chat$/,
    body: { action: 'sendMessage', chatInput: '{{message}}', sessionId: '{{session}}' },
    stream: {
      text: [
        { event: ['item'], at: 'content' },
        { at: 'output', as: 'message' },
        { at: 'text', as: 'message' },
      ],
      calls: [{ at: 'intermediateSteps', name: 'action.tool', args: 'action.toolInput', result: 'observation' }],
    },
  },
  rasa: {
    path: /\/webhooks\/rest\/webhook$/,
    endpoint: '/webhooks/rest/webhook',
    body: { sender: '{{session}}', message: '{{message}}' },
    stream: { text: [{ at: 'text', as: 'message' }] },
  },
  responses: {
    path: /\/responses$/,
    body: { model: 'default', input: MESSAGES },
    mark: /"object":\s*"response"|"response\.\w+|"output_text"/,
  },
  anthropic: {
    path: /\/messages$/,
    headers: { 'anthropic-version': '2023-06-01' },
    body: { model: 'default', max_tokens: 1024, messages: MESSAGES },
    mark: /"type":\s*"(message|content_block_delta)"/,
  },
};
