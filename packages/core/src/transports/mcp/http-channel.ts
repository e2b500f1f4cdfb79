import { createCookieJar } from '../client/cookies.js';
import { endingOfStatus } from '../client/status.js';
import { framesOf } from '../http/stream/frames.js';
import { parseExactly } from '../received/leaves.js';
import type { ConversationContext, TransportSettings } from '../transport.js';
import { answerTo, type Channel } from './channel.js';

const SESSION_HEADER = 'mcp-session-id';

/** Streamable HTTP: each message is a POST, which is answered with JSON or with a stream of events. */
export function httpChannel(
  { url, http }: TransportSettings,
  { user, signal }: Pick<ConversationContext, 'user' | 'signal'>,
): Channel {
  const cookies = createCookieJar();
  const own: Record<string, string> = { accept: 'application/json, text/event-stream' };
  return {
    keepsState: () => SESSION_HEADER in own || cookies.headerFor(url) !== '',
    async send(json, given) {
      const headers = { ...own, ...given };
      const response = await http.request({ url, json, headers, cookies, user, signal, isAdmitted: true });
      if ('cause' in response) return { messages: [], failure: response };
      const session = response.headers[SESSION_HEADER];
      if (typeof session === 'string') own[SESSION_HEADER] ??= session;
      const body = parseExactly(response.text);
      const frames = framesOf(response, body !== undefined)?.map(({ data }) => parseExactly(data) ?? data);
      const messages = (frames ?? [body ?? response.text]).flat();
      const isDone = response.status < 300 && (json.id === undefined || answerTo(json, messages));
      return { messages, response, failure: isDone ? undefined : endingOfStatus(response) };
    },
  };
}
