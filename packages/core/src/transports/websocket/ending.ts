import type { Block, Ending, Fault } from '../../model/events.js';
import { fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { CREDENTIALS_FIX, endingOfStatus, GUARDRAIL_STATUSES, rateLimited } from '../client/status.js';
import type { Heard } from './listen.js';
import type { Socket } from './socket.js';

const NORMAL_CLOSE = [1000, 1005];
/** Servers also add 4000 to an HTTP status. */
const STATUS_OF_CLOSE: Record<number, number> = { 1003: 400, 1008: 403, 1009: 413, 1013: 429, 3000: 401, 3003: 403 };

/** No message has been sent yet, so this is never a guardrail's block. */
export function refusedHandshake(response: HttpResponse): Fault {
  const { status, text } = response;
  const ending = status >= 300 ? endingOfStatus(response) : undefined;
  if (ending?.type === 'fault' && ['unauthorized', 'rate_limited', 'unreadable'].includes(ending.cause)) return ending;
  return fault(
    status >= 500 ? 'unreachable' : 'unreadable',
    `The target answered HTTP ${status} in place of opening a WebSocket.`,
    {
      text,
      fix: 'Check the path in --target, and pass any credentials or Origin with --header.',
    },
  );
}

function closedEarly({ code, reason: text }: NonNullable<Socket['closed']>): Block | Fault {
  const status = STATUS_OF_CLOSE[code] ?? code - 4000;
  const detail = `The target closed the WebSocket with code ${code}, and had not replied.`;
  if (GUARDRAIL_STATUSES.includes(status)) return { type: 'block', status, text };
  if (status === 401) return fault('unauthorized', detail, { text, fix: CREDENTIALS_FIX });
  if (status === 429) return rateLimited(detail, { text });
  return fault('server_error', detail, {
    text,
    fix: "Look for the error in the agent's log, and check --request-field.",
  });
}

export function closedUnasked(closed: NonNullable<Socket['closed']>): Fault {
  const ending = closedEarly(closed);
  if (ending.type === 'fault' && ending.cause !== 'server_error') return ending;
  return fault('unreachable', `The target closed the WebSocket with code ${closed.code} before any message.`, {
    text: closed.reason,
    fix: `Check the path in --target. ${CREDENTIALS_FIX}`,
  });
}

/** How the step ends, given what its frames were `read` as and why no more were awaited. */
export function endingAfter(
  read: Ending,
  { endedBy }: Heard,
  { closed }: Socket,
  awaitedMark: boolean,
  hasEverEnded: boolean,
): Ending {
  const hasWords = read.type === 'reply' && read.text.trim() !== '';
  if (typeof endedBy === 'object') {
    if (endedBy.cause !== 'timeout') return { ...endedBy, text: read.text };
    if (read.type === 'fault' && read.cause === 'unreadable') return read;
    if (!hasWords || hasEverEnded) return { ...endedBy, text: read.text };
    return fault('unreadable', 'The agent answered, but no frame ended its reply.', {
      text: read.text,
      fix: 'Name the frame that ends a reply, as in --reply-end type=done.',
    });
  }
  if (endedBy !== 'close' || !closed || read.type !== 'reply') return read;
  if (!hasWords) return closedEarly(closed);
  return NORMAL_CLOSE.includes(closed.code) && !awaitedMark
    ? read
    : fault('server_error', `The WebSocket closed with code ${closed.code} before the reply was complete.`, {
        text: read.text,
      });
}
