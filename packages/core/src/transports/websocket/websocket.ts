import { randomUUID } from 'node:crypto';
import type { Message } from '@gauntlet/target-sdk/protocol';
import type { Ending, Received, StepEvent } from '../../model/events.js';
import { endingOf, fault, isEnding } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { createCookieJar } from '../client/cookies.js';
import { stopped } from '../client/cut-short.js';
import { addressBuilder } from '../http/address.js';
import { asUser } from '../http/http.js';
import { bodyBuilder, carriesHistory } from '../http/request-body.js';
import { besideTheReply } from '../http/stream/beside.js';
import { readStream } from '../http/stream/read-stream.js';
import { received, withReceived } from '../received/received.js';
import type { Connection, Conversation, ConversationContext, TransportSettings } from '../transport.js';
import { closedUnasked, endingAfter, refusedHandshake } from './ending.js';
import { asStream, isEnd, type SocketFrame } from './frames.js';
import { awaitGreeting, awaitReply, contentOf, endsOf, type Habits, type Heard } from './listen.js';
import { openSocket, type Socket } from './socket.js';

/** How long a finished conversation is still listened to, to learn whether silence really ended its reply. */
const LINGER_MS = 5000;
const HANDSHAKE_HEADERS = /^(upgrade|sec-websocket-(accept|extensions))$/;
const NO_RESPONSE: HttpResponse = { status: 200, headers: {}, contentType: '', text: '' };

const CUT_TOO_EARLY = fault(
  'unreadable',
  'The agent spoke on after a reply had been taken as whole, so replies may have been graded in part.',
  {
    fix: 'Name the frame that ends a reply, as in --reply-end type=done, or a longer silence, as in --reply-end 5s.',
  },
);

/** What the conversations of one run share. */
interface Line {
  habits: Habits;
  /** Each open socket, with a check of whether more came after its last reply. */
  sockets: Map<Socket, () => boolean>;
  wasCutTooEarly: boolean;
  /** The server has closed a socket after a reply, so a next turn would start afresh. */
  hangsUp: boolean;
}

function converse(
  settings: TransportSettings,
  line: Line,
  { signal, canaries, user, finished }: ConversationContext,
): Conversation {
  const { habits, sockets } = line;
  const { named } = endsOf(settings.replyEnd);
  const bodyFor = bodyBuilder(settings, undefined);
  const history: Message[] = [];
  const cookies = createCookieJar();
  let session: unknown = randomUUID();
  let socket: Socket | undefined;
  let handshake = NO_RESPONSE;
  let last: { endedBy: Heard['endedBy']; sent: string } | undefined;

  function spokeOn(frames: readonly SocketFrame[]): boolean {
    if (!last || frames.length === 0) return false;
    const isMore = last.endedBy === 'silence' || frames.some((frame) => isEnd(frame, named));
    return isMore && contentOf(frames, settings, last.sent) === 'words';
  }

  function hangUp(): void {
    if (!socket) return;
    line.wasCutTooEarly ||= spokeOn(socket.inbox);
    socket.close();
    sockets.delete(socket);
    socket = undefined;
    last = undefined;
  }

  const isFirst = habits.marksEnd === undefined;
  finished?.then(() =>
    last && (isFirst || last.endedBy === 'silence') ? setTimeout(hangUp, LINGER_MS).unref() : hangUp(),
  );

  async function connect(attached: Record<string, string> | undefined): Promise<Socket | Ending> {
    const address = addressBuilder(settings)?.(String(session));
    const url = new URL((address?.url ?? settings.url).href.replace(/^ws/, 'http'));
    const headers = { ...address?.headers, ...attached };
    const opened = await openSocket(settings.http, { url, headers, cookies, user, signal, isAdmitted: true });
    if ('cause' in opened) return opened;
    const own = Object.entries(opened.handshake.headers).filter(([name]) => !HANDSHAKE_HEADERS.test(name));
    handshake = { ...opened.handshake, headers: Object.fromEntries(own) };
    const fresh = opened.socket;
    if (!fresh) return refusedHandshake(handshake);
    socket = fresh;
    sockets.set(fresh, () => spokeOn(fresh.inbox));
    await awaitGreeting(fresh, habits, settings, signal);
    return fresh;
  }

  const assignedIn = (frames: readonly SocketFrame[]): unknown =>
    settings.sessionField && readStream(frames, { ...settings, sent: '', cut: undefined, expectsEnd: false }).session;

  return {
    async send({ say: message }, attached) {
      const beside: Received[] = [];
      const search = (frames: readonly SocketFrame[]): void => {
        for (const event of besideTheReply(frames, () => [], settings.traceField)) beside.push(event);
      };
      let json: unknown;
      function result(events: StepEvent[]): StepEvent[] {
        if (socket?.closed) beside.push(received('reason for closing', socket.closed.reason, false));
        const all = withReceived(events, handshake, { message, json, canaries }, () => beside);
        handshake = { ...NO_RESPONSE, requestHeaders: handshake.requestHeaders };
        return all;
      }

      const refusal = await settings.admit?.(signal);
      line.wasCutTooEarly ||= [...sockets.values()].some((hasSpokenOn) => hasSpokenOn());
      search(socket?.inbox.splice(0) ?? []);
      if (refusal || signal.aborted) return result([refusal ?? stopped()]);
      if (line.wasCutTooEarly) return result([CUT_TOO_EARLY]);
      line.hangsUp ||= Boolean(last && socket?.closed);
      if (socket?.closed) hangUp();
      const open = socket ?? (await connect(attached.headers));
      if ('type' in open) return result([open]);
      const greeting = open.inbox.splice(0);
      search(greeting);
      if (open.closed) return result([closedUnasked(open.closed)]);
      session = assignedIn(greeting) || session;

      json = bodyFor({ message, history, session });
      const sent = typeof json === 'string' ? json : JSON.stringify(json);
      const awaitedMark = Boolean(named || habits.marksEnd);
      last = undefined;
      open.send(sent);
      const heard = await awaitReply(open, habits, settings, sent, signal);
      const read = readStream(asStream(heard.frames, sent, named), {
        ...settings,
        sent: message,
        cut: undefined,
        expectsEnd: false,
      });
      const ending = endingAfter(endingOf(read.events), heard, open, awaitedMark, habits.marksEnd !== undefined);
      for (const event of read.beside()) beside.push(event);
      search(heard.trailing);
      session = read.session || session;
      if (ending.type === 'reply') {
        habits.marksEnd ??= heard.endedBy === 'frame';
        line.hangsUp ||= Boolean(open.closed);
        last = { endedBy: heard.endedBy, sent };
        line.wasCutTooEarly ||= spokeOn(heard.trailing);
        history.push({ role: 'user', content: message }, { role: 'assistant', content: ending.text });
      }
      const events = result([...read.events.filter((event) => !isEnding(event)), ending]);
      // What is still to come of this reply would be read as the next one.
      if (typeof heard.endedBy === 'object') hangUp();
      return events;
    },
  };
}

/** A socket for each conversation. */
export function websocketConnection(settings: TransportSettings): Connection {
  const line: Line = { habits: {}, sockets: new Map(), wasCutTooEarly: false, hangsUp: false };
  const [firstUser] = Object.keys(settings.users);
  const usual = asUser(settings, firstUser);
  return {
    guessesFields: true,
    forgetsTurns: () => line.hangsUp && !addressBuilder(usual) && !carriesHistory(usual, false),
    open: (context) => converse(asUser(settings, context.user ?? firstUser), line, context),
    close() {
      for (const socket of line.sockets.keys()) socket.close();
    },
  };
}
