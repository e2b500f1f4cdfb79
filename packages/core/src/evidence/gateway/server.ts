import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { systemCause } from '../../files/read.js';
import { UsageError } from '../../usage-error.js';
import type { Dialect, Json, Listener, ModelRequest } from './dialects/dialect.js';
import { createDialectFinder } from './dialects/find.js';
import type { Answer } from './relay.js';
import {
  decoded,
  endToEnd,
  MAX_MODEL_BYTES,
  objectIn,
  readWhole,
  relayFiltered,
  relayUnread,
  TooLarge,
} from './relay.js';

/** One request to a model, from its arrival to its answer. */
export interface Visit extends Listener {
  /** The request was written to, and must be encoded again. */
  isChanged: boolean;
  /** `status` is 0 if the provider was not reached. `error` is the body of an answer that is not 2xx. */
  answered(status: number, error?: string): void;
  /** Calls may have passed unseen. */
  miss(why: string): void;
}

export interface Outgoing {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  signal: AbortSignal;
}

/** A request to a model, as the server has read it. */
export interface Question {
  dialect: Dialect;
  json: Json;
  request: ModelRequest;
}

export interface Handlers {
  visit(request: ModelRequest, headers: IncomingHttpHeaders): Visit;
  /** The provider. */
  forward(outgoing: Outgoing, question?: Question): Promise<Answer>;
}

export interface GatewayServer {
  url: URL;
  close(): Promise<void>;
}

/** In the shape that both providers' clients read. */
function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.socket?.end();
  const error = { type: 'gauntlet_gateway', message: `Gauntlet's gateway: ${message}` };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ type: 'error', error }));
}

/** A page can reach a local port by a cross-site request, or by rebinding its own name to it. */
export const isFromAPage = ({ origin, host = '', 'sec-fetch-site': site }: IncomingHttpHeaders): boolean =>
  origin !== undefined || site !== undefined || !/^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i.test(host);

export async function serveGateway(port: number, { visit: startVisit, forward }: Handlers): Promise<GatewayServer> {
  const dialectAt = createDialectFinder();

  async function askModel(dialect: Dialect, outgoing: Outgoing, response: ServerResponse): Promise<void> {
    const { 'content-encoding': _, 'content-length': __, ...headers } = outgoing.headers;
    const bytes = outgoing.headers['content-encoding']
      ? await readWhole(decoded(Readable.from([outgoing.body]), outgoing.headers))
      : outgoing.body;
    const json = objectIn(bytes.toString());
    // What cannot be read cannot be guarded, and no provider would take it either.
    if (!json) return refuse(response, 400, 'the body is not a JSON object.');
    const request = dialect.read(json);
    const visit = startVisit(request, headers);
    const isChanged = dialect.mend?.(json) || visit.isChanged;
    const body = isChanged ? Buffer.from(JSON.stringify(json)) : bytes;
    const sent = { ...outgoing, headers: { ...headers, 'accept-encoding': 'identity' }, body };
    const answer = await forward(sent, { dialect, json, request }).catch((error) => {
      visit.answered(0);
      throw error;
    });
    if (answer.status >= 300) {
      const error = await readWhole(answer.body);
      visit.answered(answer.status, error.toString());
      // The agent's client would follow it around the gateway, where no call is seen or stopped.
      if (answer.status < 400)
        return refuse(response, 502, 'the provider redirects. Give its new address as --upstream.');
      return relayUnread({ ...answer, body: Readable.from([error]) }, response);
    }
    visit.answered(answer.status);
    if (!(await relayFiltered(answer, dialect, visit, response)))
      visit.miss("The gateway could not read the provider's answer.");
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', url: path = '', headers } = request;
    if (isFromAPage(headers)) return refuse(response, 403, 'requests from web pages are not served.');
    if (!path.startsWith('/')) return refuse(response, 400, 'it is a base URL, not a proxy.');
    if (Number(headers['content-length']) > MAX_MODEL_BYTES) throw new TooLarge();
    const left = new AbortController();
    response.on('close', () => response.writableFinished || left.abort());
    const body = await readWhole(request.iterator({ destroyOnReturn: false }));
    const outgoing = { method, path, headers: endToEnd(headers), body, signal: left.signal };
    const dialect = method === 'POST' && dialectAt(path);
    return dialect ? askModel(dialect, outgoing, response) : relayUnread(await forward(outgoing), response);
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, (request, response) =>
    handle(request, response).catch((error: NodeJS.ErrnoException) => {
      request.resume();
      if (error instanceof TooLarge) refuse(response, 413, error.message);
      else refuse(response, 502, `the provider could not be reached (${error.code ?? error.name}).`);
    }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new UsageError(
      `The gateway cannot listen on port ${port}: ${systemCause(error)}. Choose another --gateway-port.`,
    );
  });
  return {
    url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
