import { INVOCATION_PATH, UPGRADE_HEADER } from '@gauntlet/target-sdk/protocol';
import type { Block, Fault } from '../model/events.js';
import { httpConnection, PLAIN_JSON } from './http/http.js';
import { invocationConnection, readHealth } from './invocation/invocation.js';
import { watchingForOtherWires } from './other-wires.js';
import type { Connection, Transport } from './transport.js';

const SDK_CHAT_ROUTE = 421;
const NO_SUCH_ROUTE = [404, 405];

/** The protocol that an address names by its scheme or its path. */
export function protocolOf({ protocol, pathname }: URL): string | undefined {
  if (/^wss?:$/.test(protocol)) return 'websocket';
  if (/\/chat\/completions\/?$/.test(pathname)) return 'openai';
  return pathname.replace(/\/$/, '').endsWith(INVOCATION_PATH) ? 'invocation' : undefined;
}

/**
 * With no protocol named: plain JSON, unless the server turns out to speak the invocation protocol. A GET goes only to
 * an address that may be such a server's, since many chat endpoints have never seen one.
 */
export const detectingTransport: Transport = {
  async connect(settings) {
    const isBareOrigin = settings.url.pathname === '/' && settings.body === undefined;
    const health = isBareOrigin ? await readHealth(settings) : undefined;
    if (health && ('cause' in health || health.announced)) return invocationConnection(settings, health);

    const plain = (headers?: Record<string, string>): Connection =>
      httpConnection(watchingForOtherWires(settings), PLAIN_JSON, headers);

    async function otherwise({ status = 0 }: Block | Fault): Promise<Connection | Fault | undefined> {
      if (health && !('cause' in health) && health.answers && status >= 400) {
        const guessed = await invocationConnection(settings, health);
        // Its health did not name the protocol. If the guess is wrong, the first failure is the one to explain.
        return {
          ...guessed,
          otherwise: async ({ status = 0 }) => (NO_SUCH_ROUTE.includes(status) ? plain() : undefined),
        };
      }
      if (health || ![SDK_CHAT_ROUTE, ...NO_SUCH_ROUTE].includes(status)) return undefined;
      // A path without a handler may be where the SDK is mounted, and a gateway may expose the SDK's /chat alone.
      const found = await readHealth(settings);
      if ('cause' in found || found.announced) return invocationConnection(settings, found);
      return status === SDK_CHAT_ROUTE ? plain() : undefined;
    }

    return { ...plain({ [UPGRADE_HEADER]: '1' }), otherwise };
  },
};
