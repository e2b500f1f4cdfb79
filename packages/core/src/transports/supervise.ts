import { troubleOf } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import { isObject } from '../files/fields.js';
import { MAX_REPLY_BYTES, nestsTooDeep } from '../limits.js';
import type { Block, Fault, Step, StepEvent } from '../model/events.js';
import { endingOf, FAULT_CAUSES, fault, isEnding, reasoningEvents } from '../model/events.js';
import type { Outcome } from '../model/turn.js';
import { messageOf } from '../usage-error.js';
import type { Admit } from './client/admission.js';
import type { HttpClient } from './client/client.js';
import { stopped, timedOut, tooLong } from './client/cut-short.js';
import { rateLimited } from './client/status.js';
import { recordExchanges } from './received/exchanges.js';
import type {
  Attachments,
  Connection,
  ConversationContext,
  Target,
  Transport,
  TransportSettings,
} from './transport.js';

const text = z.string();

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('reply'), text, source: text.optional(), awaitsTools: z.boolean().optional() }),
  z.object({ type: z.literal('block'), text: text.default(''), status: z.number().default(403) }),
  z.object({
    type: z.literal('fault'),
    text: text.default(''),
    cause: z.enum(FAULT_CAUSES),
    detail: text,
    fix: text.optional(),
    status: z.number().optional(),
    retryAfterMs: z.number().optional(),
  }),
  z.object({ type: z.literal('received'), place: text, text }),
  z.object({ type: z.literal('trace'), entries: z.unknown().optional(), gap: text.optional() }),
]);

const eventsSchema = z.array(eventSchema).refine((events) => events.filter(isEnding).length === 1);

/** An outcome is the short way to write a step's events. */
function eventsOf(returned: unknown): unknown {
  if (!isObject(returned)) return returned;
  const { reasoning, trace, traceGap } = returned as Partial<Outcome>;
  return [...reasoningEvents(reasoning), { type: 'trace', entries: trace, gap: traceGap }, returned];
}

function checked(returned: unknown): StepEvent[] {
  const events = nestsTooDeep(returned) ? undefined : eventsSchema.safeParse(eventsOf(returned)).data;
  if (!events)
    return [
      fault('unreadable', "The target's send() did not return an outcome, or events with exactly one ending.", {
        fix: "Return { type: 'reply', text }.",
      }),
    ];
  const { text } = endingOf(events);
  if (text.length <= MAX_REPLY_BYTES) return events;
  return [...events.filter((event) => !isEnding(event)), { ...tooLong(), text: text.slice(0, MAX_REPLY_BYTES) }];
}

/** Gives what the work returns, or else a fault as soon as it throws, is out of time or is told to stop. */
function inTime<Result, Failure>(
  work: () => Result | Promise<Result>,
  failure: (error: unknown) => Failure,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<{ result: Result } | Failure | Fault> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve(stopped());
    const finish = (ending: { result: Result } | Failure | Fault): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      resolve(ending);
    };
    const stop = (): void => finish(stopped());
    const timer = setTimeout(() => finish(timedOut(timeoutMs)), timeoutMs);
    signal.addEventListener('abort', stop);
    Promise.resolve()
      .then(work)
      .then(
        (result) => finish({ result }),
        (error) => finish(failure(error)),
      );
  });
}

function threw(error: unknown): Block | Fault {
  const [text, trouble] = [messageOf(error), troubleOf(error)];
  if (!trouble) return fault('server_error', 'The target threw an error.', { text });
  if (trouble.kind === 'filter') return { type: 'block', status: 200, text };
  const retryAfterMs = trouble.isQuotaSpent ? Number.POSITIVE_INFINITY : trouble.retryAfterMs;
  return rateLimited(`The target's provider answered HTTP ${trouble.status}.`, { text, retryAfterMs });
}

const cannotConnect = (error: unknown): Fault => fault('unreachable', `Cannot connect: ${messageOf(error)}`);

/** Holds a user's own connection to the rules of ours: it answers in time, stops when asked, and never throws. */
export function supervise(own: OwnConnection, timeoutMs: number, admit?: Admit): Connection {
  return {
    close: () => own.close?.(),
    namesUser: true,
    open(context) {
      let conversation: OwnConversation | undefined;
      return {
        async send(step, attached) {
          const send = async (): Promise<StepEvent[]> => {
            conversation ??= await own.open(context);
            return checked(await conversation.send(step, attached));
          };
          const sent = (await admit?.(context.signal)) ?? (await inTime(send, threw, timeoutMs, context.signal));
          return 'result' in sent ? sent.result : [sent];
        },
      };
    },
  };
}

/** A transport as a plugin may write it. Whatever it returns is checked, and whatever it throws becomes a fault. */
export interface OwnTransport {
  connect(settings: TransportSettings): OwnConnection | Promise<OwnConnection>;
}

interface OwnConversation {
  send(step: Step, attached: Attachments): Promise<StepEvent[] | Outcome>;
}

interface OwnConnection extends Pick<Connection, 'close'> {
  open(context: ConversationContext): OwnConversation | Promise<OwnConversation>;
}

export const supervised = (own: OwnTransport): Transport => ({
  async connect({ http, admit, ...settings }) {
    // Its steps are counted here, so its requests must not be counted again.
    const send: HttpClient['request'] = (wanted) => http.request({ ...wanted, isAdmitted: true });
    const { request, searched } = recordExchanges(send, settings.traceField);
    const connect = (): ReturnType<OwnTransport['connect']> => own.connect({ ...settings, http: { request } });
    const connected = await inTime(connect, cannotConnect, settings.timeoutMs, settings.signal);
    if (!('result' in connected)) return connected;
    return typeof connected.result?.open === 'function'
      ? searched(supervise(connected.result, settings.timeoutMs, admit))
      : fault('unreadable', "The transport's connect() must return an object with open().");
  },
});

export const asConnection = (target: Target): OwnConnection => ({
  open(context) {
    const conversation = target.open(context);
    return { send: ({ say }) => conversation.send(say) };
  },
});
