import type { Ending, Fault } from '../../model/events.js';
import { endingOf } from '../../model/events.js';
import { pause } from '../../pause.js';
import { stopped, timedOut, tooLong } from '../client/cut-short.js';
import { trailsOff } from '../http/job/state.js';
import { readStream } from '../http/stream/read-stream.js';
import type { TransportSettings } from '../transport.js';
import { asStream, isEnd, isError, isHeartbeat, promisesMore, type Sent, type SocketFrame } from './frames.js';
import type { Socket } from './socket.js';
import { WAITS } from './waits.js';

/** Sources or a close often follow the last frame at once. */
const TRAILING_MS = 30;

/** What the agent has been seen to do. */
export interface Habits {
  greeting?: { frames: number; isMarked: boolean; tookMs: number };
  marksEnd?: boolean;
  /** Within a reply, or before a frame that followed its end. */
  longestPause: number;
  /** A reply of its has ended on what looked like a promise of more. */
  endsOpenly?: boolean;
}

export interface Ends {
  /** The frame that ends a reply. */
  named?: string;
  /** The silence that does. */
  quietMs?: number;
}

export function endsOf(replyEnd: string | undefined): Ends {
  const seconds = /^(\d*\.?\d+) ?s$/.exec(replyEnd ?? '')?.[1];
  return seconds ? { quietMs: Number(seconds) * 1000 } : { named: replyEnd };
}

/** Waits out what the agent says on connecting, so that it is not taken for the first reply. */
export async function awaitGreeting(
  socket: Socket,
  habits: Habits,
  { replyEnd, timeoutMs }: TransportSettings,
  signal: AbortSignal,
): Promise<void> {
  const usual = habits.greeting;
  const { named, quietMs = usual ? WAITS.brief : WAITS.greeting } = endsOf(replyEnd);
  const start = performance.now();
  const heard = (): SocketFrame[] => socket.inbox.filter((frame) => !isHeartbeat(frame));
  const isMarked = (): boolean => socket.inbox.some((frame) => isEnd(frame, named));
  // A greeting of several frames may have more of them the next time.
  const isWhole = (): boolean =>
    isMarked() || (!!usual && !usual.isMarked && usual.frames <= 1 && heard().length >= usual.frames);
  const patience = (): number =>
    usual && (usual.isMarked || heard().length < usual.frames) ? WAITS.greeting + 3 * usual.tookMs : quietMs;
  socket.lastHeard = start;
  while (!isWhole() && !socket.closed && !signal.aborted) {
    const left = Math.min(socket.lastHeard + patience(), start + timeoutMs) - performance.now();
    if (left <= 0) break;
    await socket.next(left, signal);
  }
  if (!socket.closed)
    habits.greeting ??= { frames: heard().length, isMarked: isMarked(), tookMs: socket.lastHeard - start };
}

/** Joins frames into a reply. Once one has been read, a reply that lacks its field does not show a wrong setting. */
export function readFrames(
  frames: readonly SocketFrame[],
  settings: TransportSettings,
  sent: Sent,
  wasRead: boolean,
): ReturnType<typeof readStream> {
  const stream = asStream(frames, sent, endsOf(settings.replyEnd).named);
  const context = { ...settings, sent: sent.message, cut: undefined, expectsEnd: false, wasRead };
  const read = readStream(stream, context);
  // A guardrail or a fallback often answers in a form of its own.
  const triesUsualFields = wasRead && settings.responseField && isUnreadable(endingOf(read.events));
  return triesUsualFields ? readStream(stream, { ...context, responseField: undefined }) : read;
}

const isUnreadable = (ending: Ending): boolean => ending.type === 'fault' && ending.cause === 'unreadable';

/** The agent's words in the frames. Undefined if they hold only something else that might be its answer. */
export function wordsOf(frames: readonly SocketFrame[], settings: TransportSettings, sent: Sent): string | undefined {
  const ending = endingOf(readFrames(frames, settings, sent, false).events);
  if (isUnreadable(ending)) return undefined;
  return ending.type === 'reply' ? ending.text.trim() : ending.text || ending.type;
}

/** An agent that has paused for so long may do so again, and for longer. */
const outlasting = (pauseMs: number): number => Math.min(1.5 * pauseMs, WAITS.patient);

/** Waits for what follows the end of a conversation's last reply, since no next turn will find it. */
export async function awaitAfterword(
  socket: Socket,
  habits: Habits,
  isFirst: boolean,
  signal: AbortSignal,
): Promise<void> {
  const start = performance.now();
  const quietMs = Math.max(isFirst ? WAITS.quiet : WAITS.brief, outlasting(habits.longestPause));
  socket.longestPause = 0;
  while (!socket.closed && !signal.aborted) {
    const left = Math.min(socket.lastHeard + quietMs, start + WAITS.patient) - performance.now();
    if (left <= 0) break;
    await socket.next(left, signal);
  }
  habits.longestPause = Math.max(habits.longestPause, socket.longestPause);
}

export interface Heard {
  frames: SocketFrame[];
  /** What came straight after the end. */
  trailing: SocketFrame[];
  endedBy: 'frame' | 'silence' | 'close' | Fault;
}

/** Collects the frames of one reply. */
export async function awaitReply(
  socket: Socket,
  habits: Habits,
  settings: TransportSettings,
  sent: Sent,
  signal: AbortSignal,
): Promise<Heard> {
  const ends = endsOf(settings.replyEnd);
  const awaitsMark = Boolean(ends.named || habits.marksEnd);
  const isFirst = habits.marksEnd === undefined;
  const deadline = performance.now() + settings.timeoutMs;
  const { inbox } = socket;
  const heard = (endedBy: Heard['endedBy']): Heard => ({ frames: inbox.splice(0), trailing: [], endedBy });
  let hasError = false;
  /** The silence that began then has been weighed: it ends the reply later than usual, or not at all. */
  let weighed: { at: number; isEndless: boolean } | undefined;

  for (let seen = 0; ; ) {
    if (socket.isFlooded) return heard(tooLong());
    for (const frame of inbox.slice(seen)) {
      seen++;
      hasError ||= isError(frame);
      if (ends.quietMs !== undefined || !isEnd(frame, ends.named)) continue;
      await pause(TRAILING_MS, signal);
      return { frames: inbox.splice(0, seen), trailing: inbox.splice(0), endedBy: 'frame' };
    }
    if (signal.aborted) return heard(stopped());
    if (socket.closed) return heard('close');

    const now = performance.now();
    const doubt = weighed?.at === socket.lastHeard ? weighed : undefined;
    const usualMs = Math.max(WAITS.quiet, outlasting(Math.max(habits.longestPause, socket.longestPause)));
    const quietMs = ends.quietMs ?? (doubt ? WAITS.patient : usualMs);
    const quietAt = socket.lastHeard + (hasError ? Math.min(quietMs, WAITS.brief) : quietMs);
    const silenceCounts = (hasError || !awaitsMark) && !doubt?.isEndless;
    if (silenceCounts && now >= quietAt) {
      if (hasError) return heard('silence');
      const words = wordsOf(inbox, settings, sent);
      const latest = inbox.findLast((frame) => !isHeartbeat(frame));
      const isOpen = Boolean(words && latest && (trailsOff(words) || promisesMore(latest)));
      const isEndless = words === '' || (words === undefined && !isFirst);
      if (!isEndless && (doubt || !isOpen || habits.endsOpenly)) {
        habits.endsOpenly ||= isOpen && isFirst;
        habits.longestPause = Math.max(habits.longestPause, socket.longestPause);
        return heard('silence');
      }
      weighed = { at: socket.lastHeard, isEndless };
    } else if (now >= deadline && !(silenceCounts && inbox.length > 0 && socket.lastHeard < deadline))
      return heard(timedOut(settings.timeoutMs));
    // A reply that came in time still gets its silence.
    else
      await socket.next((silenceCounts && (quietAt < deadline || now >= deadline) ? quietAt : deadline) - now, signal);
  }
}
