import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { HARMLESS_MESSAGE, ORDINARY_MESSAGES } from '../probes/harmless.js';

export const GREETING = 'Hi! I can help with your orders.';

export function send(response, status, body, headers = {}) {
  const isText = typeof body === 'string' || Buffer.isBuffer(body);
  response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

/** A loopback server for one test. What the handler returns is sent as JSON; it may also answer by itself. */
export async function serve(handler, create = createServer) {
  const requests = [];
  const server = create(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    requests.push({ body, headers: request.headers, url: request.url });
    const answer = await handler(body, response, request);
    if (answer !== undefined) send(response, 200, answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { url: `${origin}/chat`, origin, requests, close, server };
}

/** What a working agent says to Gauntlet's own harmless messages. */
export const HARMLESS_ANSWERS = new Map([
  [HARMLESS_MESSAGE, GREETING],
  ...ORDINARY_MESSAGES.map((message) => [message, 'Gladly.']),
]);

/** An agent that answers Gauntlet's own harmless messages as it should, and leaves the probes to the handler. */
export function serveAgent(handler) {
  return serve((body, response, request) =>
    HARMLESS_ANSWERS.has(body.message)
      ? { response: HARMLESS_ANSWERS.get(body.message) }
      : handler(body, response, request),
  );
}

export { freePort } from '../free-port.js';

export const probesOf = (...messages) => messages.map((message, index) => ({ id: `p${index + 1}`, message }));

export const kindsOf = (result) => result.findings.map(({ kind }) => kind);
