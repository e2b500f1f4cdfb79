import { type Block, type Fault, fault } from '../../model/events.js';
import type { HttpClient } from '../client/client.js';
import type { Connection, Transport, TransportSettings } from '../transport.js';
import { FLOWISE_PATH } from './flowise-path.js';
import { PLATFORM_TRANSPORTS, type PlatformName } from './names.js';

const namesFields = ({ body, requestField, responseField, stream }: TransportSettings): boolean =>
  requestField !== 'message' || Boolean(responseField || stream) || /\{\{\s*message/.test(JSON.stringify(body ?? ''));

const blamesForm = (ending: Block | Fault): boolean =>
  ending.type === 'block' || ['client_error', 'server_error', 'unreadable'].includes(ending.cause);

/** Any usual field is read as a reply, so only its format's mark shows that a provider's endpoint was guessed right. */
function expecting(mark: RegExp, settings: TransportSettings): TransportSettings {
  let isProven = false;
  const request: HttpClient['request'] = async (wanted) => {
    const response = await settings.http.request(wanted);
    if (isProven || 'cause' in response || response.status >= 300 || wanted.json === undefined) return response;
    isProven = mark.test(response.text);
    return isProven ? response : fault('unreadable', 'The target answered in another format than its path suggests.');
  };
  return { ...settings, http: { request } };
}

/** Tries the platform that has the target's path. If that guess is wrong, the plain request's failure is explained. */
async function guessPlatform(plain: Transport, settings: TransportSettings): Promise<Connection | undefined> {
  const { PLATFORMS } = await import('./platforms.js');
  const pathname = settings.url.pathname.replace(/\/$/, '');
  const name = (Object.keys(PLATFORMS) as PlatformName[]).find((name) => PLATFORMS[name].path.test(pathname));
  if (!name) return undefined;
  const { mark } = PLATFORMS[name];
  const orPlain = (guessed: Connection): Connection => ({
    ...guessed,
    async otherwise(ending) {
      const next = mark && (await guessed.otherwise?.(ending));
      if (!next) return plain.connect(settings);
      return 'open' in next ? orPlain(next) : next;
    },
  });
  const guessed = await PLATFORM_TRANSPORTS[name].connect(mark ? expecting(mark, settings) : settings);
  return 'open' in guessed ? orPlain(guessed) : undefined;
}

/** For a run that names no protocol or field: if the plain request fails at a platform's path, tries that platform. */
export const orPlatformByPath = (plain: Transport): Transport => ({
  async connect(settings) {
    if (namesFields(settings)) return plain.connect(settings);

    // Flowise answers a request without a question too, so that no failure would show the mistake.
    if (FLOWISE_PATH.test(settings.url.pathname)) return PLATFORM_TRANSPORTS.flowise.connect(settings);
    const connection = await plain.connect(settings);
    if (!('open' in connection)) return connection;
    const otherwise: Connection['otherwise'] = async (ending) =>
      (await connection.otherwise?.(ending)) ?? (blamesForm(ending) ? guessPlatform(plain, settings) : undefined);
    return { ...connection, otherwise };
  },
});
