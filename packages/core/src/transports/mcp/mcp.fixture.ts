import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { serve } from '../server.fixture.js';

export const said = (text) => ({ content: [{ type: 'text', text }] });

function serverWith(addTools, headers = {}) {
  const server = new McpServer({ name: 'shop', version: '1.0.0' }, { capabilities: { logging: {} } });
  addTools(server, headers);
  return server;
}

/** The official server. `addTools` is called for each session, with the headers that opened it. */
export async function overHttp(addTools, { path = '/mcp', enableJsonResponse = false } = {}) {
  const sessions = new Map();
  const { origin } = await serve(async (body, response, request) => {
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
