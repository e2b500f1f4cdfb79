import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import type { Fault } from '../model/events.js';
import type { HttpClient } from './client/client.js';
import { addressBuilder } from './http/address.js';
import type { Connection, Transport } from './transport.js';

/** Fills in any `{{session}}` that a transport leaves in the URL or the headers, anew for each conversation. */
export const withSessions = (transport: Transport): Transport => ({
  async connect(settings) {
    const { url, headers, users, http } = settings;
    const everyones = [headers, ...Object.values(users).map((user) => user.headers)];
    if (!everyones.some((own) => addressBuilder({ url, headers: own }))) return transport.connect(settings);

    const conversation = new AsyncLocalStorage<string>();
    const request: HttpClient['request'] = (wanted) => {
      const user = users[wanted.user ?? ''] ?? Object.values(users)[0];
      const addressFor = addressBuilder({ url: wanted.url, headers: { ...headers, ...user?.headers } });
      const address = addressFor?.(conversation.getStore() ?? randomUUID());
      return http.request({
        ...wanted,
        url: address?.url ?? wanted.url,
        headers: { ...address?.headers, ...wanted.headers },
      });
    };

    function apart(connection: Connection | Fault): Connection | Fault {
      if (!('open' in connection)) return connection;
      return {
        ...connection,
        open(context) {
          const session = randomUUID();
          const opened = conversation.run(session, () => connection.open(context));
          return { ...opened, send: (step, attached) => conversation.run(session, () => opened.send(step, attached)) };
        },
        async otherwise(ending) {
          const next = await connection.otherwise?.(ending);
          return next && apart(next);
        },
      };
    }
    return apart(await transport.connect({ ...settings, http: { ...http, request } }));
  },
});
