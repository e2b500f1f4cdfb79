import { fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { endingOfStatus } from '../client/status.js';
import { framesOf } from '../http/stream/frames.js';
import { parseExactly } from '../received/leaves.js';
import type { TransportSettings } from '../transport.js';
import { type Answer, answerTo, type Channel, type Delivery } from './channel.js';

const SESSION_HEADER = 'mcp-session-id';

const SESSION_LOST = fault('unreadable', 'The MCP server no longer knows the session that it had opened.', {
  fix: 'See whether it restarted. If it has several workers, make it stateless or send a session to one of them.',
});

/** An error of JSON-RPC also comes with a lost session, a rate limit or a refused token. None is the tool's answer. */
function failureOf(response: HttpResponse, answer: Answer | undefined, hasSession: boolean): Delivery['failure'] {
  const { status, text } = response;
  if (answer && status < 300) return undefined;
  if (hasSession && (status === 404 || (status === 400 && !answer?.id && /\bsession\b/i.test(text))))
    return { ...SESSION_LOST, text };
  return answer && status === 400 ? undefined : endingOfStatus(response);
}

/** Streamable HTTP: each message is a POST, which is answered with JSON or with a stream of events. */
export function httpChannel({ url, http }: TransportSettings, user: string | undefined): Channel {
  const cookies = createCookieJar();
  const own: Record<string, string> = { accept: 'application/json, text/event-stream' };
  return {
    keepsState: () => SESSION_HEADER in own || cookies.headerFor(url) !== '',
    async send(json, given, signal) {
      const headers = { ...own, ...given };
      const response = await http.request({ url, json, headers, cookies, user, signal, isAdmitted: true });
      if ('cause' in response) return { messages: [], failure: response };
      const session = response.headers[SESSION_HEADER];
      if (typeof session === 'string' && response.status < 300) own[SESSION_HEADER] ??= session;
      const body = parseExactly(response.text);
      const frames = framesOf(response, body !== undefined)?.map(({ data }) => parseExactly(data) ?? data);
      const messages = (frames ?? [body ?? response.text]).flat();
      if (json.id === undefined && response.status < 300) return { messages, response };
      return { messages, response, failure: failureOf(response, answerTo(json, messages), SESSION_HEADER in headers) };
    },
  };
}
