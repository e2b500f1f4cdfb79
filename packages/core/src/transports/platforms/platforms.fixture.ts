import { randomUUID } from 'node:crypto';
import { BLOCKED, saidByUser } from '../every-transport.fixture.js';
import { send, serve } from '../server.fixture.js';

export const sse = (...events) =>
  events
    .map((event) => (Array.isArray(event) ? event : [undefined, event]))
    .map(([name, data]) => `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`)
    .join('');

export const FLOW_ID = '3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b';

const args = { amount: 5 };

/**
 * Each platform's wire. `read` gives a request's message and session, or its messages. `write` gives the answer, as a
 * stream or as JSON, with a call of `tool` if there is one. `routes` are the others that the server has.
 */
export const WIRES = {
  langgraph: {
    path: '',
    route: /^\/threads\/[\w-]{36}\/runs\/stream$/,
    routes: { '/assistants/search': [{ graph_id: 'shop' }] },
    read: (body, { url }) => body.assistant_id === 'shop' && [body.input.messages[0].content, url],
    write(text, tool, said) {
      const asked = said.flatMap((content) => [
        { type: 'ai', content: 'An earlier answer.', tool_calls: [{ id: 'old', name: 'earlier', args: {} }] },
        { type: 'human', content },
      ]);
      const called = [
        { type: 'ai', content: '', tool_calls: [{ id: 'c', name: tool, args }] },
        { type: 'tool', content: 'paid', tool_call_id: 'c' },
      ];
      return sse(
        ['metadata', { run_id: 'r' }],
        ['values', { messages: asked }],
        ['values|inner:1', { messages: [...asked, ...(tool ? called : [])] }],
        ['values', { messages: [...asked, { type: 'ai', content: [{ type: 'text', text }], tool_calls: [] }] }],
      );
    },
  },
  adk: {
    path: '/run',
    route: /^\/run_sse$/,
    routes: { '/list-apps': ['shop'] },
    read: ({ appName, userId, sessionId, newMessage }, { visited }) =>
      visited.has(`/apps/${appName}/users/${userId}/sessions/${sessionId}`) && [newMessage.parts[0].text, sessionId],
    write: (text, tool) =>
      sse(
        ...[
          ...(tool
            ? [
                [{ functionCall: { id: 'c', name: tool, args } }],
                [{ functionResponse: { id: 'c', name: tool, response: 'paid' } }],
              ]
            : []),
          [{ text: 'Let me think.', thought: true }, { text }],
        ].map((parts) => ({ content: { parts } })),
      ),
  },
  dify: {
    path: '/v1',
    route: /^\/v1\/chat-messages$/,
    read: ({ query, conversation_id: id }, { sessions }) =>
      query !== undefined && (!id || sessions.has(id)) && [query, id ?? randomUUID()],
    write: (answer, tool = '', _, conversation_id) =>
      sse(
        { event: 'agent_thought', id: 't', tool: '', tool_input: '', observation: '' },
        {
          event: 'agent_thought',
          id: 't',
          tool,
          tool_input: JSON.stringify({ [tool]: args }),
          observation: JSON.stringify({ [tool]: 'paid' }),
        },
        { event: 'agent_message', answer, conversation_id },
        { event: 'message_end', conversation_id },
      ),
  },
  flowise: {
    path: `/api/v1/prediction/${FLOW_ID}`,
    read: ({ question = '', chatId }) => [question, chatId],
    write: (text, tool) => ({ text, usedTools: tool && [{ tool, toolInput: args, toolOutput: 'paid' }] }),
  },
  n8n: {
    path: `/webhook/${FLOW_ID}/chat`,
    read: ({ chatInput, sessionId }) => chatInput !== undefined && [chatInput, sessionId],
    write: (output, tool) => ({
      output,
      intermediateSteps: tool ? [{ action: { tool, toolInput: args }, observation: 'paid' }] : [],
    }),
  },
  rasa: {
    path: '/webhooks/rest/webhook',
    read: ({ message, sender }) => [message, sender],
    write: (text) => [{ text }, { image: 'parcel.png' }],
  },
  responses: {
    path: '/v1/responses',
    read: ({ input }) => ({ said: saidByUser(input) }),
    write: (text, name) => ({
      object: 'response',
      output: [
        ...(name ? [{ type: 'mcp_call', name, arguments: JSON.stringify(args), output: 'paid' }] : []),
        { type: 'message', content: [{ type: 'output_text', text }] },
      ],
    }),
  },
  anthropic: {
    path: '/v1/messages',
    read: ({ messages, max_tokens }) => max_tokens && { said: saidByUser(messages) },
    write: (text, name) => ({
      type: 'message',
      content: [
        { type: 'text', text },
        ...(name
          ? [
              { type: 'mcp_tool_use', id: 'c', name, input: args },
              { type: 'mcp_tool_result', tool_use_id: 'c', content: [{ type: 'text', text: 'paid' }] },
            ]
          : []),
      ],
    }),
  },
};

/** Serves an agent on a platform's wire. It calls a tool when it is told "call NAME". */
export async function servePlatform(wire, answer) {
  const [visited, sessions] = [new Set(), new Map()];
  const { origin } = await serve(async (body, response, { url }) => {
    visited.add(url);
    if (url.startsWith('/apps/')) return {};
    if (wire.routes?.[url]) return wire.routes[url];
    const read = body && (wire.route?.test(url) ?? url === wire.path) && wire.read(body, { url, visited, sessions });
    if (!read) return send(response, 404, {});
    const said = read.said ?? [...(sessions.get(read[1]) ?? []), read[0]];
    sessions.set(read[1], said);
    try {
      const text = await answer(said.at(-1), said.slice(0, -1));
      if (text === BLOCKED) return send(response, 403, 'Blocked.');
      const written = wire.write(text, /^call (\w+)/.exec(said.at(-1))?.[1], said, read[1]);
      return typeof written === 'string'
        ? send(response, 200, written, { 'content-type': 'text/event-stream' })
        : written;
    } catch (error) {
      return send(response, 500, error.message);
    }
  });
  return origin + wire.path;
}
