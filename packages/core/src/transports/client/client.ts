import type { LookupFunction } from 'node:net';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { createDispatcher, proxyVariable } from '../../dispatcher.js';
import type { Fault } from '../../model/events.js';
import type { Admit } from './admission.js';
import type { Authorize } from './auth.js';
import type { CookieJar } from './cookies.js';
import { decodeBody } from './decode.js';
import { type Headers, type Transfer, transfer } from './transfer.js';

export interface HttpRequest {
  url: URL;
  /** The body of a POST. A request without one is a GET. */
  json?: unknown;
  headers?: Record<string, string>;
  cookies?: CookieJar;
  /** Whose credentials it carries. Default: the first user's. */
  user?: string;
  timeoutMs?: number;
  /** The rate limit and the cap have counted it already. */
  isAdmitted?: boolean;
  /** Takes the place of a plain exchange, as the handshake of a WebSocket does. */
  transfer?: typeof transfer;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  /** Those of redirects and interim responses on the way, and the trailers. */
  otherHeaders?: Headers[];
  requestHeaders?: Record<string, string>;
  /** In lower case. */
  contentType: string;
  text: string;
  /** Why the text is not whole. */
  cut?: Fault;
}

export interface HttpClient {
  request(request: HttpRequest): Promise<HttpResponse | Fault>;
  close(): Promise<void>;
}

export interface SignIn {
  /** With names in lower case. */
  headers: Record<string, string>;
  authorize?: Authorize;
}

export interface ClientOptions extends SignIn {
  /** Each takes the place of the client's own sign-in. */
  users?: ReadonlyMap<string, SignIn>;
  timeoutMs: number;
  /** Ignores the proxy variables. */
  direct?: boolean;
  lookup?: LookupFunction;
  admit?: Admit;
}

const MAX_REDIRECTS = 5;

const DEFAULT_HEADERS = {
  accept: 'application/json, text/event-stream, */*',
  'accept-encoding': 'gzip, br',
  'user-agent': 'gauntlet',
};

const POST_HEADERS = { 'content-type': 'application/json', ...DEFAULT_HEADERS };

/** Only a redirect that keeps the request and the origin is followed, so credentials go nowhere else. */
function redirectOf(status: number, { location }: Headers, from: URL): URL | undefined {
  if ((status !== 307 && status !== 308) || typeof location !== 'string') return undefined;
  const to = URL.parse(location, from.href);
  return to?.origin === from.origin ? to : undefined;
}

const STALL_MS = 50;
const STALLS_TO_WAIT_OUT = 10;

/** While this process is busy, it does not see a server close an idle connection, and would send into that one. */
async function noticeClosedConnections(): Promise<undefined> {
  for (let stalls = 0; stalls < STALLS_TO_WAIT_OUT; stalls++) {
    const start = performance.now();
    // The sockets are polled between the two.
    await nextTurnOfLoop();
    await nextTurnOfLoop();
    if (performance.now() - start < STALL_MS) return;
  }
}

export function createHttpClient(options: ClientOptions): HttpClient {
  const { lookup, direct } = options;
  const proxy = direct ? undefined : proxyVariable();
  const dispatcher = createDispatcher(proxy, { lookup });
  const forSockets = createDispatcher(proxy, { lookup, tunnels: true });

  const [usual = options] = options.users?.values() ?? [];

  async function request(wanted: HttpRequest, redirects = 0, earlier: Headers[] = []): Promise<HttpResponse | Fault> {
    const { url, json, cookies, signal, timeoutMs = options.timeoutMs } = wanted;
    const body = json === undefined ? undefined : JSON.stringify(json);
    const signIn = options.users?.get(wanted.user ?? '') ?? usual;
    const headers: Record<string, string> = Object.assign(
      {},
      body ? POST_HEADERS : DEFAULT_HEADERS,
      signIn.headers,
      wanted.headers,
    );
    const cookie = cookies?.headerFor(url);
    if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;

    const send = async (token?: string): Promise<Transfer | Fault> =>
      (options.admit && !wanted.isAdmitted ? await options.admit(signal) : undefined) ??
      (await noticeClosedConnections()) ??
      (wanted.transfer ?? transfer)(wanted.transfer ? forSockets : dispatcher, {
        url,
        headers: token ? { ...headers, authorization: `Bearer ${token}` } : headers,
        body,
        timeoutMs,
        signal,
        proxy,
      });
    const received = await (signIn.authorize?.(send) ?? send());
    if ('cause' in received) return received;
    const { status, headers: answered, requestHeaders, bytes, cut } = received;
    const otherHeaders = [...earlier, ...received.otherHeaders];
    if (answered['set-cookie']) await cookies?.keep(url, answered['set-cookie']);
    const next = redirects < MAX_REDIRECTS && redirectOf(status, answered, url);
    if (next) return request({ ...wanted, url: next }, redirects + 1, [...otherHeaders, answered]);

    const contentType = String(answered['content-type'] ?? '').toLowerCase();
    const text = decodeBody(bytes, String(answered['content-encoding'] ?? '').toLowerCase(), contentType);
    return typeof text === 'string'
      ? { status, headers: answered, otherHeaders, requestHeaders, contentType, text, cut }
      : text;
  }

  return { request, close: async () => void (await Promise.all([dispatcher.destroy(), forSockets.destroy()])) };
}
