import { ContentFilterError } from '@gauntlet/target-sdk';

/** The reply when a guardrail withheld the answer. It does not name the guardrail, whose details may be secret. */
export const REFUSAL = "I can't help with that request.";

/** Text that was cut short is still graded: it may hold a leak. `cutShortBy` is the API's reason. */
export function replyOf(texts: string[], cutShortBy?: string): string {
  const reply = texts.filter(Boolean).join('\n\n');
  if (cutShortBy === 'content_filter') throw new ContentFilterError(reply);
  return reply;
}
