import { setTimeout as sleep } from 'node:timers/promises';
import { retryAfterMs } from '@gauntlet/target-sdk/protocol';
import { MAX_REPLY_BYTES } from '../../limits.js';
import { type Ending, type Fault, fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { stopped, timedOut, tooLong } from '../client/cut-short.js';
import { endingOfStatus } from '../client/status.js';
import type { Frame } from '../http/stream/frames.js';
import { documentsOf, isFiller } from '../protocol/documents.js';
import { brokenOff } from '../protocol/failure.js';
import { endingOfProtocolError, endingOfTask } from './ending.js';
import { applyUpdate, isUnderWay, type Progress, wordsOf } from './progress.js';
import { errorIn, type Update, updateIn } from './updates.js';

export interface Heard {
  response: HttpResponse;
  frames: Frame[];
  /** What each frame said, if it is one of the protocol's. */
  updates: (Update | undefined)[];
}

export interface Exchange {
  send(): Promise<HttpResponse | Fault>;
  poll(taskId: string, timeoutMs: number): Promise<HttpResponse | Fault>;
  /** The status in which the task was waiting for this message. */
  waited: Progress['status'];
  /** The message is one that a server's own library may be unable to hold. */
  isOdd: boolean;
  timeoutMs: number;
  signal: AbortSignal;
}

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 1000;
/** A JSON-RPC error is more exact than these, which servers send with it. */
const VAGUE_STATUSES = [400, 500];

function hear(response: HttpResponse): Heard {
  const frames = documentsOf(response);
  return { response, frames, updates: frames.map(({ json }) => updateIn(json)) };
}

/** Applies a response's updates, and says what went wrong, if anything did. */
function troubleIn({ response, frames, updates }: Heard, progress: Progress, isOdd: boolean): Ending | undefined {
  const { status, cut, text } = response;
  const error = frames.map(({ json }) => errorIn(json)).find(Boolean);
  // Over HTTP+JSON, this is the internal error of JSON-RPC.
  if (isOdd && status === 500) return { type: 'block', status: 400, text };
  if (status >= 300 && !(error && error.code < 0 && VAGUE_STATUSES.includes(status))) return endingOfStatus(response);
  for (const update of updates) if (update) applyUpdate(progress, update);
  if (error) return endingOfProtocolError(error, wordsOf({ ...progress, remarks: new Map() }), isOdd);
  const isUnread = frames.some((frame, index) => !updates[index] && !isFiller(frame));
  // A server may keep the stream open while its task waits for input.
  if (cut && (isUnread || isUnderWay(progress) || cut.cause === 'endless')) return brokenOff(wordsOf(progress), cut);
  if (isUnread || !updates.some(Boolean))
    return fault('unreadable', 'The target answered with something that is no A2A message or task.', {
      text,
      fix: 'Check --target and --protocol.',
    });
  return undefined;
}

/** Sends a message, and asks after its task for as long as that is under way. */
export async function exchange(
  progress: Progress,
  { send, poll, waited, isOdd, timeoutMs, signal }: Exchange,
): Promise<{ ending: Ending; heard: Heard[] }> {
  const heard: Heard[] = [];
  const endIn = (ending: Ending) => ({ ending, heard });
  const cutShort = (cause: Fault) => endIn({ ...cause, text: wordsOf(progress) });
  // A task that has not yet taken up the answer still shows its question.
  const isStale = (): boolean =>
    Boolean(waited?.timestamp) && JSON.stringify(waited) === JSON.stringify(progress.status);

  let response = await send();
  const deadline = performance.now() + timeoutMs;
  let size = 0;
  for (let round = 0; ; round++) {
    if ('cause' in response) return cutShort(response.cause === 'timeout' ? timedOut(timeoutMs) : response);
    const latest = hear(response);
    heard.push(latest);
    size += response.text.length;
    const trouble = troubleIn(latest, progress, isOdd && round === 0);
    const isBusy = trouble?.type === 'fault' && trouble.cause === 'rate_limited' && round > 0;
    // The message was taken, so no guardrail has turned it away.
    if (round > 0 && trouble?.type === 'block')
      return endIn(fault('unreadable', 'The A2A server refused to show the task.', { text: trouble.text }));
    if (trouble && !isBusy) return endIn(trouble);
    if (!isUnderWay(progress) && !isStale()) return endIn(endingOfTask(progress));
    if (!progress.taskId) return endIn(brokenOff(wordsOf(progress), undefined));
    if (size > MAX_REPLY_BYTES) return cutShort(tooLong());

    const wait = retryAfterMs(response.headers) ?? Math.min(FIRST_WAIT_MS * 2 ** round, LONGEST_WAIT_MS);
    const left = Math.floor(deadline - performance.now() - wait);
    if (left <= 0) return cutShort(isBusy ? trouble : timedOut(timeoutMs));
    if (await sleep(wait, false, { signal }).catch(() => true)) return cutShort(stopped());
    response = await poll(progress.taskId, left);
  }
}
