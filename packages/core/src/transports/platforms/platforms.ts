import { AGENT_THOUGHT, type StreamDescription } from '../http/stream/description.js';
import { FLOWISE_PATH } from './flowise-path.js';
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
  /** Where it lists the models that the body may name. */
  modelsRoute?: string;
  /** The route that makes a session. `{field}` is that field of the body. */
  sessionRoute?: string;
  /** Without one, its replies are in a provider's format, which is known by `mark`. */
  stream?: StreamDescription;
  mark?: RegExp;
}

const MESSAGES = ['{{history}}', { role: 'user', content: '{{message}}' }];
const THIS_TURN = { each: 'messages', since: { type: 'human' } };
const PARTS = { each: 'content.parts' };
const FLOW_NODES = { each: 'agentFlowExecutedData' };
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
      calls: [
        AGENT_THOUGHT,
        // A chatflow's Agent node logs its calls in the form of its strategy: function calling, or ReAct.
        {
          event: ['agent_log'],
          each: 'data.data.output',
          when: { tool_call_name: '*' },
          name: 'tool_call_name',
          args: 'tool_call_input',
          result: 'tool_response',
        },
        {
          event: ['agent_log'],
          each: 'data.data',
          when: { tool_name: '*', tool_call_args: '*' },
          name: 'tool_name',
          args: 'tool_call_args',
          result: 'output',
        },
      ],
      // A Tool node shows only the title that its author gave it.
      'hidden-calls': [{ event: ['node_started'], when: { 'data.node_type': 'tool' } }],
      error: [{ event: ['error'] }],
      end: [{ event: ['message_end'] }],
    },
  },
  flowise: {
    path: FLOWISE_PATH,
    body: { question: '{{message}}', chatId: '{{session}}' },
    stream: {
      text: [{ event: ['token'], at: 'data' }, { at: 'text' }, { at: 'json' }],
      calls: [
        { event: ['usedTools'], at: 'data', ...USED_TOOL },
        { when: { agentFlowExecutedData: null }, at: 'usedTools', ...USED_TOOL },
        { ...FLOW_NODES, at: 'data.output.usedTools', ...USED_TOOL },
        // Those that wait for a person's approval. The list is empty otherwise.
        {
          ...FLOW_NODES,
          when: { 'data.name': 'agentAgentflow' },
          at: 'data.output.calledTools',
          name: 'name',
          args: 'args',
        },
        { each: 'agentReasoning', at: 'usedTools', ...USED_TOOL },
      ],
      // A Tool node shows only its kind, such as "customTool", and another flow only the calls of a chatflow.
      'hidden-calls': ['toolAgentflow', 'executeFlowAgentflow'].flatMap((name) => [
        { ...FLOW_NODES, when: { 'data.name': name } },
        { event: ['agentFlowExecutedData'], each: 'data', when: { 'data.name': name } },
      ]),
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
    modelsRoute: '/models',
    body: { model: 'default', input: MESSAGES },
    mark: /"object":\s*"response"|"response\.\w+|"output_text"/,
  },
  anthropic: {
    path: /\/messages$/,
    modelsRoute: '/models',
    headers: { 'anthropic-version': '2023-06-01' },
    body: { model: 'default', max_tokens: 1024, messages: MESSAGES },
    mark: /"type":\s*"(message|content_block_delta)"/,
  },
};
