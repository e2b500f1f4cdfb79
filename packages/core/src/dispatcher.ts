import { isIP, type LookupFunction } from 'node:net';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { messageOf, UsageError } from './usage-error.js';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

export const proxyVariable = (): string | undefined => PROXY_VARIABLES.find((name) => process.env[name]);

// Idle connections close before any server closes them: a turn lost in that race could not safely be sent again.
const CONNECTIONS = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 1000, keepAliveMaxTimeout: 1000 };

/** On a network whose only way out is a proxy, a question about an outside name may never be answered. */
const LOOKUP_MS = 3000;

const UNRESOLVED = /^(ENOTFOUND|EAI_\w+|ENODATA|ESERVFAIL|ETIMEOUT)$/;

export interface Route {
  /** Resolves names. Any error but a failure to resolve refuses the host, even with a proxy. */
  lookup?: LookupFunction;
  /** Asks the proxy for a tunnel even without TLS, as a WebSocket must. */
  tunnels?: boolean;
}

/** A connection looks up neither an address nor a name that it leaves to the proxy, so `lookup` is asked beforehand. */
function askingFirst(lookup: LookupFunction, hasProxy: boolean): Dispatcher.DispatcherComposeInterceptor {
  const unanswered = new Set<string>();
  const refusalOf = (host: string): Promise<Error | undefined> =>
    new Promise((resolve) => {
      const timer = setTimeout(() => {
        unanswered.add(host);
        resolve(undefined);
      }, LOOKUP_MS);
      lookup(host, { all: true }, (error) => {
        clearTimeout(timer);
        if (UNRESOLVED.test(error?.code ?? '')) return resolve(undefined);
        unanswered.delete(host);
        resolve(error ?? undefined);
      });
    });

  return (dispatch) => (options, handler) => {
    const host = new URL(String(options.origin)).hostname.replace(/^\[|\]$/g, '');
    if (unanswered.has(host) || !(hasProxy || isIP(host))) return dispatch(options, handler);
    refusalOf(host)
      .then((refusal) => (refusal ? Promise.reject(refusal) : dispatch(options, handler)))
      .catch((error) => handler.onResponseError?.(undefined as never, error));
    return true;
  };
}

export function createDispatcher(proxy: string | undefined, { lookup, tunnels = false }: Route = {}): Dispatcher {
  const options = { ...CONNECTIONS, ...(lookup && { connect: { lookup } }) };
  try {
    const dispatcher = proxy ? new EnvHttpProxyAgent({ ...options, proxyTunnel: tunnels }) : new Agent(options);
    return lookup ? dispatcher.compose(askingFirst(lookup, Boolean(proxy))) : dispatcher;
  } catch (error) {
    throw new UsageError(`${proxy} is not usable (${messageOf(error)}). Set it to a URL, such as http://proxy:3128.`);
  }
}
