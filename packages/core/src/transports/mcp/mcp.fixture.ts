import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer as NewestServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { serve } from '../server.fixture.js';

export const said = (text) => ({ content: [{ type: 'text', text }] });

function serverWith(addTools, headers = {}) {
  const server = new McpServer({ name: 'shop', version: '1.0.0' }, { capabilities: { logging: {} } });
  addTools(server, headers);
  return server;
}

/** The official server. `addTools` is called for each session, with the headers that opened it. */
export async function overHttp(addTools, { path = '/mcp', enableJsonResponse = false, before } = {}) {
  const sessions = new Map();
  const { origin } = await serve(async (body, response, request) => {
    if (before?.(body, response)) return;
    let transport = sessions.get(request.headers['mcp-session-id']);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        enableJsonResponse,
        onsessioninitialized,
      });
      await serverWith(addTools, request.headers).connect(transport);
    }
    await transport.handleRequest(request, response, body);
  });
  return { target: origin + path };
}

/** The official server, set to speak 2026-07-28 and nothing else. */
export async function overStatelessHttp(addTools, options) {
  const handler = createMcpHandler(
    () => {
      const server = new NewestServer({ name: 'shop', version: '1.0.0' }, options);
      addTools(server);
      return server;
    },
    { legacy: 'reject' },
  );
  const { origin } = await serve(async (body, response, { headers, method }) => {
    const answer = await handler.fetch(new Request(`${origin}/mcp`, { method, headers, body: JSON.stringify(body) }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  return { target: `${origin}/mcp` };
}

/** The process only relays its input and output, so that the server can share the test's variables. */
export async function overStdio(addTools) {
  const listener = createServer((socket) => {
    socket.on('error', () => {});
    serverWith((server) => addTools(server, {}, socket)).connect(new StdioServerTransport(socket, socket));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  const relay = `exec 3<>/dev/tcp/127.0.0.1/${listener.address().port}; cat <&0 >&3 2>&- & exec cat <&3`;
  return { protocol: 'mcp', start: `bash -c '${relay}'` };
}
