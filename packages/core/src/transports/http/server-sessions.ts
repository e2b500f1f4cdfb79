import { readPath, withPath } from '../../files/path.js';
import type { Block, Fault } from '../../model/events.js';
import type { CookieJar } from '../client/cookies.js';
import type { Connection, Transport, TransportSettings } from '../transport.js';

/** A conversation's first message goes without an id, for a server that knows only the ids that it made. */
export const serverMadeSessions = (transport: Transport): Transport => ({
  async connect(settings) {
    const { sessionField = '', http } = settings;
    /** Each conversation has a jar of its own. */
    const madeUp = new WeakMap<CookieJar, unknown>();
    const key = JSON.stringify(sessionField.split('.').at(-1));
    let hasMadeOne = false;
    const request: TransportSettings['http']['request'] = async (wanted) => {
      const { cookies, json } = wanted;
      const id = readPath(json, sessionField);
      if (!cookies || id === undefined) return http.request(wanted);
      if (!madeUp.has(cookies)) madeUp.set(cookies, id);
      if (madeUp.get(cookies) !== id) return http.request(wanted);
      const response = await http.request({ ...wanted, json: withPath(json, sessionField, undefined) });
      hasMadeOne ||= response.text.includes(key);
      return response;
    };
    const connection = await transport.connect({ ...settings, http: { request } });
    return 'open' in connection ? { ...connection, forgetsTurns: () => !hasMadeOne } : connection;
  },
});

/** An unknown id may get any status, or an error within a stream. */
const mayBlameId = (ending: Block | Fault): boolean =>
  ending.type === 'block' || ['client_error', 'server_error'].includes(ending.cause);

/** If the opening message is turned down with an id of ours, tries it without one. */
export const withEitherSessions = (transport: Transport): Transport => ({
  async connect(settings) {
    const connection = await transport.connect(settings);
    if (!settings.sessionField || !('open' in connection) || !connection.guessesFields) return connection;
    const otherwise: Connection['otherwise'] = async (ending) =>
      (await connection.otherwise?.(ending)) ??
      (mayBlameId(ending) ? serverMadeSessions(transport).connect(settings) : undefined);
    return { ...connection, otherwise };
  },
});
