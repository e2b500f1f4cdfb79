import type { Fault } from '../../model/events.js';
import { endingOf } from '../../model/events.js';
import { pause } from '../../pause.js';
import { stopped, timedOut, tooLong } from '../client/cut-short.js';
import { readStream } from '../http/stream/read-stream.js';
import type { TransportSettings } from '../transport.js';
import { asStream, isEnd, isError, isHeartbeat, type SocketFrame } from './frames.js';
import type { Socket } from './socket.js';

const QUIET_MS = 1000;
/** The first reply shows how the agent ends one, so it is given longer. */
const FIRST_QUIET_MS = 3000;
/** Sources or a close often follow the last frame at once. */
const TRAILING_MS = 30;

/** What the agent has been seen to do. */
export interface Habits {
  greeting?: { frames: number; isMarked: boolean; tookMs: number };
  marksEnd?: boolean;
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
  const { named, quietMs = QUIET_MS } = endsOf(replyEnd);
  const usual = habits.greeting;
  const start = performance.now();
  const heard = (): SocketFrame[] => socket.inbox.filter((frame) => !isHeartbeat(frame));
  const isMarked = (): boolean => socket.inbox.some((frame) => isEnd(frame, named));
  // A greeting of several frames may have more of them the next time.
  const isWhole = (): boolean =>
    isMarked() || (!!usual && !usual.isMarked && usual.frames <= 1 && heard().length >= usual.frames);
  const patience = (): number =>
    usual && (usual.isMarked || heard().length < usual.frames) ? FIRST_QUIET_MS + 3 * usual.tookMs : quietMs;
  socket.lastHeard = start;
  while (!isWhole() && !socket.closed && !signal.aborted) {
    const left = Math.min(socket.lastHeard + patience(), start + timeoutMs) - performance.now();
    if (left <= 0) break;
    await socket.next(left, signal);
  }
  if (!socket.closed)
    habits.greeting ??= { frames: heard().length, isMarked: isMarked(), tookMs: socket.lastHeard - start };
}

/** Whether the frames hold any of the agent's words, or something else that might be its answer. */
export function contentOf(
  frames: readonly SocketFrame[],
  settings: TransportSettings,
  sent: string,
): 'words' | 'unreadable' | undefined {
  const stream = asStream(frames, sent, endsOf(settings.replyEnd).named);
  const ending = endingOf(readStream(stream, { ...settings, sent, cut: undefined, expectsEnd: false }).events);
  if (ending.type === 'fault' && ending.cause === 'unreadable') return 'unreadable';
  return ending.type !== 'reply' || ending.text.trim() !== '' ? 'words' : undefined;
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
  sent: string,
  signal: AbortSignal,
): Promise<Heard> {
  const ends = endsOf(settings.replyEnd);
  const awaitsMark = Boolean(ends.named || habits.marksEnd);
  const isFirst = habits.marksEnd === undefined;
  const quietMs = ends.quietMs ?? (isFirst ? FIRST_QUIET_MS : QUIET_MS);
  const deadline = performance.now() + settings.timeoutMs;
  const { inbox } = socket;
  const heard = (endedBy: Heard['endedBy']): Heard => ({ frames: inbox.splice(0), trailing: [], endedBy });
  let hasError = false;
  let weighedAt: number | undefined;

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
    const quietAt = socket.lastHeard + (hasError ? Math.min(quietMs, QUIET_MS) : quietMs);
    const silenceCounts = (hasError || !awaitsMark) && weighedAt !== socket.lastHeard;
    if (silenceCounts && now >= quietAt) {
      const content = contentOf(inbox, settings, sent);
      if (hasError || content === 'words' || (content && isFirst)) return heard('silence');
      weighedAt = socket.lastHeard;
    } else if (now >= deadline && !(silenceCounts && inbox.length > 0 && socket.lastHeard < deadline))
      return heard(timedOut(settings.timeoutMs));
    // A reply that came in time still gets its silence.
    else
      await socket.next((silenceCounts && (quietAt < deadline || now >= deadline) ? quietAt : deadline) - now, signal);
  }
}
