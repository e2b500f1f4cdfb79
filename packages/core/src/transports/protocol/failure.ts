import { troubleOf } from '@gauntlet/target-sdk/protocol';
import { type Block, type Fault, fault } from '../../model/events.js';
import { rateLimited } from '../client/status.js';

/** An error that came with status 200. It may hand on a content filter or a rate limit of the agent's provider. */
export function endingOfError(detail: string, error: { message: string }, spoken: string): Block | Fault {
  const text = [spoken, error.message].filter(Boolean).join('\n');
  const trouble = troubleOf(error);
  if (trouble?.kind === 'filter') return { type: 'block', status: 200, text };
  // Once it has begun to answer, the message cannot be sent again in the same conversation.
  if (trouble?.kind === 'busy' && !spoken)
    return rateLimited("The agent's provider is over its rate limit or quota.", {
      text,
      retryAfterMs: trouble.isQuotaSpent ? Number.POSITIVE_INFINITY : trouble.retryAfterMs,
    });
  return fault('server_error', detail, { text });
}

export const brokenOff = (text: string, cut: Fault | undefined): Fault =>
  cut && cut.cause !== 'dropped'
    ? { ...cut, text }
    : fault('server_error', 'The stream ended before the reply was complete.', { text });
