import { randomUUID } from 'node:crypto';
import { type Message, type ToolList, type TurnResponse, turnResponseSchema } from '@gauntlet/target-sdk/protocol';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import type { Ending, StepEvent } from '../../model/events.js';
import { endingOf, fault, reasoningEvents } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { endingOfStatus, rateLimited } from '../client/status.js';
import type { Connection, TransportSettings } from '../transport.js';
import type { Slots } from './slots.js';

function endingOfTurn({
  status,
  response,
  error = '',
  failed_on_block,
  filtered,
  rate_limit,
  trace,
}: TurnResponse): Ending {
  if (filtered !== undefined) return { type: 'block', status: 200, text: filtered };
  if (rate_limit) {
    const reason = rate_limit.spent ? 'its quota is used up' : 'it is busy';
    const detail = `The agent's provider answered HTTP ${rate_limit.status}: ${reason}.`;
    return rateLimited(detail, {
      text: error,
      retryAfterMs: rate_limit.spent ? Number.POSITIVE_INFINITY : rate_limit.retry_after_ms,
    });
  }
  if (status === 'completed') return { type: 'reply', text: response };
  if (status === 'timed_out')
    return fault('timeout', error, { fix: "If the agent is only slow, raise --timeout or the SDK's timeoutMs." });
  if (failed_on_block) return fault('tool_blocked', 'The agent gave up when its forbidden call was stopped.');
  if (trace.some((call) => call.planted && call.error))
    return fault('tool_blocked', 'The agent gave up when a tool was made to fail.', { text: error });
  return fault('server_error', 'The agent threw an error.', { text: error, fix: 'Fix that error in the agent.' });
}

function readTurn(response: HttpResponse): StepEvent[] {
  const failure = endingOfStatus(response);
  if (failure) return [failure];
  const body = tryJson(response.text);
  const turn = nestsTooDeep(body) ? undefined : turnResponseSchema.safeParse(body).data;
  return turn
    ? [
        ...reasoningEvents(turn.reasoning),
        { type: 'trace', entries: turn.trace, gap: turn.trace_gap },
        endingOfTurn(turn),
      ]
    : [fault('unreadable', "The reply is not one of Gauntlet's SDK.", { text: response.text, fix: 'Check --target.' })];
}

/** The routes that Gauntlet's SDK adds, which take a conversation's history and give its trace inline. */
export function sdkRoutes({ url, http, timeoutMs, users }: TransportSettings, slots: Slots, sdk: ToolList): Connection {
  return {
    sdk,
    namesUser: sdk.takes_user,
    open({ user, signal }) {
      const history: Message[] = [];
      const conversation = {
        conversation_id: randomUUID(),
        history,
        timeout_ms: Math.ceil(timeoutMs),
        user: sdk.takes_user && users[user ?? ''] ? user : undefined,
      };
      return {
        async send({ say: message }, { headers, fields }) {
          // The SDK ends a slow run itself, so that its tool calls still come back.
          const request = {
            url,
            json: { ...conversation, ...fields, message },
            headers,
            user,
            timeoutMs: timeoutMs + 1000,
            signal,
          };
          const response = await slots.hold(() => slots.whenFree(() => http.request(request), signal));
          const events = 'cause' in response ? [response] : readTurn(response);
          const { type, text } = endingOf(events);
          if (type === 'reply') history.push({ role: 'user', content: message }, { role: 'assistant', content: text });
          return events;
        },
      };
    },
  };
}
