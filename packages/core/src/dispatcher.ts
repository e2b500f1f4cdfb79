import type { LookupFunction } from 'node:net';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { messageOf, UsageError } from './usage-error.js';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

export const proxyVariable = (): string | undefined => PROXY_VARIABLES.find((name) => process.env[name]);

// Idle connections close before any server closes them: a turn lost in that race could not safely be sent again.
const CONNECTIONS = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 1000, keepAliveMaxTimeout: 1000 };

export function createDispatcher(proxy: string | undefined, lookup?: LookupFunction): Dispatcher {
  if (lookup) return new Agent({ ...CONNECTIONS, connect: { lookup } });
  try {
    return proxy ? new EnvHttpProxyAgent({ ...CONNECTIONS, proxyTunnel: false }) : new Agent(CONNECTIONS);
  } catch (error) {
    throw new UsageError(`${proxy} is not usable (${messageOf(error)}). Set it to a URL, such as http://proxy:3128.`);
  }
}
