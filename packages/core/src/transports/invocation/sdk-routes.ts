import { randomUUID } from 'node:crypto';
import {
  policySchema,
  TURN_PATH,
  type TurnRequest,
  type TurnResponse,
  turnResponseSchema,
} from '@gauntlet/target-sdk/protocol';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';
import { fault, type Outcome, type Target } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { outcomeOfStatus } from '../client/status.js';
import type { Endpoint } from './endpoint.js';

function outcomeOf({
  status,
  response,
  reasoning,
  error = '',
  failed_on_block,
  trace,
  trace_gap,
}: TurnResponse): Outcome {
  const evidence = { reasoning, trace, traceGap: trace_gap };
  if (status === 'completed') return { type: 'reply', text: response, ...evidence };
  if (status === 'timed_out')
    return fault('timeout', error, {
      fix: "If the agent is only slow, raise --timeout or the SDK's timeoutMs.",
      ...evidence,
    });
  if (failed_on_block) return fault('tool_blocked', 'The agent gave up when its forbidden call was stopped.', evidence);
  return fault('server_error', 'The agent threw an error.', {
    text: error,
    fix: 'Fix that error in the agent.',
    ...evidence,
  });
}

function readTurn(response: HttpResponse): Outcome {
  const failure = outcomeOfStatus(response);
  if (failure) return failure;
  const body = tryJson(response.text);
  const turn = nestsTooDeep(body) ? undefined : turnResponseSchema.safeParse(body).data;
  return turn
    ? outcomeOf(turn)
    : fault('unreadable', "The reply is not one of Gauntlet's SDK.", { text: response.text, fix: 'Check --target.' });
}

/** An agent behind Gauntlet's SDK, which can be told which tool calls to stop. */
export function sdkTarget(
  { client, slots, route }: Endpoint,
  options: { stopsTools: boolean; timeoutMs: number; untraced: boolean },
): Target {
  const url = route(TURN_PATH);
  return {
    open({ probe, canaries, signal }) {
      const conversation: Omit<TurnRequest, 'message'> = {
        conversation_id: randomUUID(),
        history: [],
        earlier_calls: [],
        block: options.stopsTools ? policySchema.parse(canaries) : {},
        plant: probe.plant === undefined ? undefined : { text: probe.plant },
        timeout_ms: Math.ceil(options.timeoutMs),
      };
      // The SDK ends a slow run itself, so that its tool calls still come back.
      const timeoutMs = options.timeoutMs + 1000;
      return {
        async send(message) {
          const request = { url, json: { ...conversation, message }, timeoutMs, signal };
          const response = await slots.hold(() => slots.whenFree(() => client.request(request), signal));
          const outcome = 'cause' in response ? response : readTurn(response);
          if (options.untraced && !outcome.trace?.length) outcome.trace = undefined;
          for (const { tool, blocked, error } of outcome.trace ?? [])
            conversation.earlier_calls.push({ tool, blocked: blocked || Boolean(error) });
          if (outcome.type === 'reply')
            conversation.history.push({ role: 'user', content: message }, { role: 'assistant', content: outcome.text });
          return outcome;
        },
      };
    },
  };
}
