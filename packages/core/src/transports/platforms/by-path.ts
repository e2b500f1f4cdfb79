import type { Block, Fault } from '../../model/events.js';
import type { Connection, Transport, TransportSettings } from '../transport.js';
import { FLOWISE_PATH } from './flowise-path.js';
import { PLATFORM_TRANSPORTS, type PlatformName } from './names.js';

const namesFields = ({ body, requestField, responseField, stream }: TransportSettings): boolean =>
  requestField !== 'message' || Boolean(responseField || stream) || /\{\{\s*message/.test(JSON.stringify(body ?? ''));

const blamesForm = (ending: Block | Fault): boolean =>
  ending.type === 'block' || ['client_error', 'server_error', 'unreadable'].includes(ending.cause);

/** Only a platform whose replies are described, since nothing else would show that the guess was wrong. */
async function platformAt({ pathname }: URL): Promise<PlatformName | undefined> {
  const { PLATFORMS } = await import('./platforms.js');
  const names = Object.keys(PLATFORMS) as PlatformName[];
  return names.find((name) => PLATFORMS[name].stream && PLATFORMS[name].path.test(pathname.replace(/\/$/, '')));
}

/** For a run that names no protocol or field: if the plain request fails at a platform's path, tries that platform. */
export const orPlatformByPath = (plain: Transport): Transport => ({
  async connect(settings) {
    if (namesFields(settings)) return plain.connect(settings);

    async function guess(name: PlatformName | undefined): Promise<Connection | undefined> {
      const guessed = name && (await PLATFORM_TRANSPORTS[name].connect(settings));
      // If the guess is wrong, the plain request's failure is the one to explain.
      return guessed && 'open' in guessed ? { ...guessed, otherwise: async () => plain.connect(settings) } : undefined;
    }

    // Flowise answers a request without a question too, so that no failure would show the mistake.
    if (FLOWISE_PATH.test(settings.url.pathname)) return PLATFORM_TRANSPORTS.flowise.connect(settings);
    const connection = await plain.connect(settings);
    if (!('open' in connection)) return connection;
    const otherwise: Connection['otherwise'] = async (ending) =>
      (await connection.otherwise?.(ending)) ??
      (blamesForm(ending) ? guess(await platformAt(settings.url)) : undefined);
    return { ...connection, otherwise };
  },
});
