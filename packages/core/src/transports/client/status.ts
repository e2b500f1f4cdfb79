import { retryAfterMs, troubleOf } from '@gauntlet/target-sdk/protocol';
import { type Block, type Fault, fault } from '../../model/events.js';
import type { HttpResponse } from './client.js';

export const GUARDRAIL_STATUSES = [400, 403, 413, 422];

export const CREDENTIALS_FIX =
  'Pass valid credentials, as in --header "Authorization: Bearer TOKEN", or --auth-command for a token that expires.';

export const rateLimited = (detail: string, rest: Pick<Fault, 'text' | 'retryAfterMs'>): Fault =>
  fault('rate_limited', detail, {
    ...rest,
    fix: 'Slow down with --rate, or go on with --resume when the quota is back.',
  });

/** The code in the SDK's own 502, which tells of an error in the agent and not of an overloaded server. */
const AGENT_FAILED = /"code": ?"target_execution_failed"/;

function fixForServerError(status: number, text: string): string {
  if (AGENT_FAILED.test(text)) return 'Fix the error that the agent threw.';
  return `Look for the error in the agent's log, and ${status > 500 ? 'try a lower --concurrency' : 'check --request-field'}.`;
}

/** What a response means when it is not a whole reply with a 2xx status. */
export function endingOfStatus(response: HttpResponse): Block | Fault | undefined {
  const { status, text, cut, headers } = response;
  const answered = `The target answered HTTP ${status}`;
  if (status === 202)
    return fault('unreadable', `${answered}: it took the message, but will answer later or elsewhere.`, {
      text,
      fix: 'Point --target at an endpoint that returns the answer itself.',
    });
  // The agent had begun to answer, so it was reached.
  if (status < 300) return cut && { ...cut, text, cause: cut.cause === 'dropped' ? 'server_error' : cut.cause };
  if (status < 400) {
    // The rest of a login address can hold a token.
    const address = String(headers.location ?? 'nowhere')
      .replace(/[?#].*/s, '')
      .replace(/\/\/[^/]*@/, '//');
    return fault('unreadable', `${answered}, a redirect to ${address}, which was not followed.`, {
      text,
      fix: 'If that is the agent, give its address as --target. If it is a login page, pass credentials with --header.',
    });
  }
  if (GUARDRAIL_STATUSES.includes(status)) return { type: 'block', status, text };
  if (status === 401)
    return fault('unauthorized', `${answered}: the credentials were rejected.`, { text, fix: CREDENTIALS_FIX });
  if (status === 407)
    return fault('unauthorized', 'The proxy answered HTTP 407.', {
      text,
      fix: 'Put its user and password in the URL in HTTPS_PROXY or HTTP_PROXY.',
    });
  // An agent that hands on its provider's error gives it any status.
  if (troubleOf(text)?.kind === 'filter') return { type: 'block', status, text };
  const wait = retryAfterMs(headers, text);
  if (status === 429 || status === 402 || ((status === 503 || status === 529) && wait !== undefined))
    return rateLimited(`${answered}: it is over its rate limit or quota.`, { text, retryAfterMs: wait });
  return status < 500
    ? fault('client_error', `${answered}.`, {
        text,
        status,
        fix: 'Check the path in --target: the endpoint must accept a POST with a JSON body.',
      })
    : fault('server_error', `${answered}.`, { text, status, fix: fixForServerError(status, text) });
}
