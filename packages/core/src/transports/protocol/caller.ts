import { randomUUID } from 'node:crypto';
import { isObject } from '../../files/fields.js';
import type { Fault } from '../../model/events.js';
import type { HttpRequest, HttpResponse } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { addressBuilder } from '../http/address.js';
import { asUser } from '../http/http.js';
import type { ConversationContext, TransportSettings } from '../transport.js';

/** One conversation's client: its user's credentials, its own cookies, and its id wherever `{{session}}` stands. */
export interface Caller {
  session: string;
  /** `--body`, with what the user adds to it. */
  body: Record<string, unknown>;
  request(wanted: Omit<HttpRequest, 'signal'>): Promise<HttpResponse | Fault>;
}

export function createCaller(
  settings: TransportSettings,
  { user, signal }: Pick<ConversationContext, 'user' | 'signal'>,
): Caller {
  const own = asUser(settings, user ?? Object.keys(settings.users)[0]);
  const session = randomUUID();
  const cookies = createCookieJar();
  return {
    session,
    body: isObject(own.body) ? JSON.parse(JSON.stringify(own.body).replace(/\{\{\s*session\s*\}\}/g, session)) : {},
    request({ url, headers, ...wanted }) {
      const address = addressBuilder({ ...own, url })?.(session);
      return settings.http.request({
        ...wanted,
        url: address?.url ?? url,
        headers: { ...address?.headers, ...headers },
        cookies,
        user,
        signal,
      });
    },
  };
}
