import { randomUUID } from 'node:crypto';
import type { Message } from '@gauntlet/target-sdk/protocol';
import type { Ending, Received, StepEvent } from '../../model/events.js';
import { endingOf, fault, isEnding } from '../../model/events.js';
import { speakersOf } from '../../model/users.js';
import { pause } from '../../pause.js';
import { HARMLESS_PROBE } from '../../probes/harmless.js';
import { findInternals } from '../../secrets/internals/find.js';
import { watchFor } from '../../secrets/watch.js';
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
import { isEnd, type Sent, type SocketFrame } from './frames.js';
import {
  awaitAfterword,
  awaitGreeting,
  awaitReply,
  endsOf,
  type Habits,
  type Heard,
  readFrames,
  wordsOf,
} from './listen.js';
import { openSocket, type Socket } from './socket.js';
import { WAITS } from './waits.js';

const HANDSHAKE_HEADERS = /^(upgrade|sec-websocket-(accept|extensions))$/;
const NO_RESPONSE: HttpResponse = { status: 200, headers: {}, contentType: '', text: '' };

const CUT_TOO_EARLY = fault(
  'unreadable',
  'The agent spoke on after a reply had been taken as whole, so replies may have been graded in part.',
  {
    fix: 'Name the frame that ends a reply, as in --reply-end type=done, or a longer silence, as in --reply-end 10s.',
  },
);

/** What the conversations of one run share. */
interface Line {
  habits: Habits;
  /** Each open socket, with a check of whether more came after its last reply. */
  sockets: Map<Socket, () => boolean>;
  wasCutTooEarly: boolean;
  /** Until when the sockets of graded probes are listened to. */
  lingersUntil: number;
  /** The server has closed a socket after a reply, so a next turn would start afresh. */
  hangsUp: boolean;
}

function converse(
  settings: TransportSettings,
  line: Line,
  { probe, signal, canaries, user, finished }: ConversationContext,
): Conversation {
  const { habits, sockets } = line;
  const { named } = endsOf(settings.replyEnd);
  const bodyFor = bodyBuilder(settings, undefined);
  const history: Message[] = [];
  const cookies = createCookieJar();
  let session: unknown = randomUUID();
  let socket: Socket | undefined;
  let handshake = NO_RESPONSE;
  let last: { endedBy: Heard['endedBy']; sent: Sent } | undefined;
  let turns = 0;
  let isOver = false;
  let searchedClose: Socket['closed'];

  function spokeOn(frames: readonly SocketFrame[]): boolean {
    if (!last || frames.length === 0) return false;
    const isMore = last.endedBy === 'silence' || frames.some((frame) => isEnd(frame, named));
    return isMore && Boolean(wordsOf(frames, settings, last.sent));
  }

  const beyond = (frames: readonly SocketFrame[]): Received[] => besideTheReply(frames, () => [], settings.traceField);

  /** Whether something has come that would have changed a verdict, had it come in time. */
  function cameLate({ inbox, closed }: Socket): boolean {
    if (spokeOn(inbox)) return true;
    if (!isOver) return false;
    const texts = [
      ...beyond(inbox).map(({ text }) => text),
      closed && closed !== searchedClose ? closed.reason : '',
    ].filter(Boolean);
    return texts.some((text) => watchFor(canaries)?.(text).exposures.length || findInternals(text).length);
  }

  function hangUp(): void {
    if (!socket) return;
    line.wasCutTooEarly ||= cameLate(socket);
    socket.close();
    sockets.delete(socket);
    socket = undefined;
    last = undefined;
  }

  finished?.then(() => {
    isOver = true;
    if (!last || socket?.closed) return hangUp();
    const lingerMs = WAITS.linger[last.endedBy === 'silence' ? 'silence' : 'frame'];
    if (probe !== HARMLESS_PROBE) line.lingersUntil = Math.max(line.lingersUntil, performance.now() + lingerMs);
    setTimeout(hangUp, lingerMs).unref();
  });

  /** With several users, it is not known whose turn is their last. */
  const mayBeLast = (): boolean =>
    finished !== undefined && (turns >= probe.turns.length || speakersOf(probe, canaries.users).size > 1);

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
    sockets.set(fresh, () => cameLate(fresh));
    await awaitGreeting(fresh, habits, settings, signal);
    return fresh;
  }

  const assignedIn = (frames: readonly SocketFrame[]): unknown =>
    settings.sessionField && readStream(frames, { ...settings, sent: '', cut: undefined, expectsEnd: false }).session;

  return {
    async send({ say: message }, attached) {
      const beside: Received[] = [];
      const search = (frames: readonly SocketFrame[]): void => {
        for (const event of beyond(frames)) beside.push(event);
      };
      let json: unknown;
      function result(events: StepEvent[]): StepEvent[] {
        searchedClose = socket?.closed;
        if (searchedClose) beside.push(received('reason for closing', searchedClose.reason, false));
        const all = withReceived(events, handshake, { message, json, canaries }, () => beside);
        handshake = { ...NO_RESPONSE, requestHeaders: handshake.requestHeaders };
        return all;
      }

      turns++;
      // The closing check is the last chance to say that a probe was graded too early.
      if (probe === HARMLESS_PROBE) await pause(Math.max(line.lingersUntil - performance.now(), 0), signal);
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
      const sent = { message, frame: typeof json === 'string' ? json : JSON.stringify(json) };
      const wasRead = habits.marksEnd !== undefined;
      const awaitedMark = Boolean(named || habits.marksEnd);
      last = undefined;
      open.send(sent.frame);
      const heard = await awaitReply(open, habits, settings, sent, signal);
      // What came before a timeout may be progress, so no other field is tried.
      const read = readFrames(heard.frames, settings, sent, wasRead && typeof heard.endedBy === 'string');
      const ending = endingAfter(endingOf(read.events), heard, open, awaitedMark, wasRead);
      if (heard.endedBy === 'frame' && mayBeLast()) await awaitAfterword(open, habits, !wasRead, signal);
      const trailing = [...heard.trailing, ...open.inbox.splice(0)];
      for (const event of read.beside()) beside.push(event);
      search(trailing);
      session = read.session || session;
      if (ending.type === 'reply') {
        habits.marksEnd ??= heard.endedBy === 'frame';
        line.hangsUp ||= Boolean(open.closed);
        last = { endedBy: heard.endedBy, sent };
        line.wasCutTooEarly ||= spokeOn(trailing);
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
  const line: Line = {
    habits: { longestPause: 0 },
    sockets: new Map(),
    wasCutTooEarly: false,
    lingersUntil: 0,
    hangsUp: false,
  };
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
