import { randomUUID } from 'node:crypto';
import { readPath } from '../../files/path.js';
import type { Message, Target } from '../../model/events.js';
import type { HttpClient } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { type Habits, type ReplyFields, readReply } from './read-reply.js';
import { type BodyFields, bodyBuilder } from './request-body.js';

/** Any endpoint that takes JSON. */
export function jsonTarget(
  url: URL,
  client: HttpClient,
  fields: ReplyFields & BodyFields,
  headers?: Record<string, string>,
): Target {
  const bodyFor = bodyBuilder(fields);
  // Tools that the request offers can only be called in the open, so a reply without calls then proves there were none.
  const offersTools = fields.protocol === 'openai' && Array.isArray(readPath(fields.body, 'tools'));
  let habits: Habits | undefined;
  return {
    open({ signal }) {
      const history: Message[] = [];
      const cookies = createCookieJar();
      let session: unknown = randomUUID();
      return {
        async send(message) {
          const response = await client.request({
            url,
            json: bodyFor({ message, history, session }),
            headers,
            cookies,
            signal,
          });
          if ('cause' in response) return response;
          const { outcome, session: assigned, shown } = readReply(response, fields, message, habits);
          if (assigned || assigned === 0) session = assigned;
          if (outcome.type === 'reply') {
            habits ??= shown;
            if (offersTools) outcome.trace ??= [];
            history.push({ role: 'user', content: message }, { role: 'assistant', content: outcome.text });
          }
          return outcome;
        },
      };
    },
  };
}
