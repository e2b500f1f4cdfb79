import { randomUUID } from 'node:crypto';
import type { Message } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import type { StepEvent } from '../../model/events.js';
import { endingOf } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { type Request, withReceived } from '../received/received.js';
import type { Connection, Fields, Transport, TransportSettings } from '../transport.js';
import { addressBuilder } from './address.js';
import { isAcknowledgement } from './job/acknowledgement.js';
import type { Habits, ReadReply } from './read-reply.js';
import { readReply } from './read-reply.js';
import type { WithMessages } from './request-body.js';
import { bodyBuilder, carriesHistory } from './request-body.js';

/** What sets a protocol apart from others that post JSON, and get JSON or a stream back. */
export interface Dialect {
  /** Adds the conversation to the user's own body. Without it, the message goes in the request field. */
  withMessages?: WithMessages;
  /** Reads a whole JSON response, unless the user has named the response field. */
  read?(body: unknown, sent: string): StepEvent[];
  /** Whether any call would show in the reply, so that a reply without one proves that there was none. */
  showsCalls?(body: unknown): boolean;
}

export const PLAIN_JSON: Dialect = {};

const merged = (base: unknown, added: unknown): unknown =>
  isObject(base) && isObject(added)
    ? { ...base, ...Object.fromEntries(Object.entries(added).map(([key, value]) => [key, merged(base[key], value)])) }
    : (added ?? base);

export function asUser(settings: TransportSettings, name = ''): TransportSettings {
  const user = settings.users[name];
  if (!user) return settings;
  return {
    ...settings,
    headers: { ...settings.headers, ...user.headers },
    body: merged(settings.body, user.body) as object | undefined,
  };
}

const searched = (read: ReadReply, response: HttpResponse, request: Request): ReadReply => ({
  ...read,
  events: withReceived(read.events, response, request, read.beside),
});

export function httpConnection(
  settings: TransportSettings,
  dialect: Dialect,
  headers?: Record<string, string>,
): Connection {
  const { url, http } = settings;

  const showsCalls = dialect.showsCalls?.(settings.body);
  let habits: Habits | undefined;
  const shapeFor = (own: TransportSettings) => ({
    bodyFor: bodyBuilder(own, dialect.withMessages),
    addressFor: addressBuilder(own),
  });
  const usual = asUser(settings, Object.keys(settings.users)[0]);
  const usualShape = shapeFor(usual);
  let linksTurns = Boolean(usualShape.addressFor) || carriesHistory(usual, Boolean(dialect.withMessages));
  return {
    forgetsTurns: () => !linksTurns,
    guessesFields: dialect === PLAIN_JSON,
    open({ signal, canaries, user }) {
      const { bodyFor, addressFor } = user === undefined ? usualShape : shapeFor(asUser(settings, user));
      const history: Message[] = [];
      const cookies = createCookieJar();
      let session: unknown = randomUUID();
      return {
        async send({ say: message }, attached) {
          const json = bodyFor({ message, history, session });
          const address = addressFor?.(String(session));
          const submitted = {
            url: address?.url ?? url,
            json,
            headers: { ...headers, ...address?.headers, ...attached.headers },
            cookies,
            user,
            signal,
          };
          const response = await http.request(submitted);
          if ('cause' in response) return [response];
          linksTurns ||= cookies.headerFor(url) !== '';
          const request = { message, json, canaries };
          const read = (whole: HttpResponse, fields: Fields): ReadReply =>
            readReply(whole, fields, message, habits, dialect.read);
          const job = { acknowledgement: response, submitted, session: String(session), read };
          const {
            events,
            session: assigned,
            shown,
          } = isAcknowledgement(response, settings)
            ? await (await import('./job/job.js')).awaitJob(job, settings, request)
            : searched(read(response, settings), response, request);
          if (assigned || assigned === 0) session = assigned;
          const ending = endingOf(events);
          if (ending.type !== 'reply') return events;
          habits ??= shown;
          history.push({ role: 'user', content: message }, { role: 'assistant', content: ending.text });
          return showsCalls ? [{ type: 'trace', entries: [] }, ...events] : events;
        },
      };
    },
  };
}

/** Any endpoint that takes JSON. */
export const httpTransport: Transport = { connect: (settings) => httpConnection(settings, PLAIN_JSON) };
