import type { Context } from 'hono';
import { z } from 'zod';
import type { Agent } from '../agent.js';
import {
  GAUNTLET_ROUTES_VERSION,
  messageSchema,
  type ToolList,
  turnRequestSchema,
  UPGRADE_HEADER,
} from '../protocol/gauntlet.js';
import { describeError } from '../recorder/errors.js';
import { tracedTools } from '../recorder/scope.js';
import { Refusal, readBody, respond } from './http.js';
import type { Slots } from './slots.js';

const chatSchema = z.object({
  message: z.string(),
  history: z.array(messageSchema).default([]),
  session_id: z.string().optional(),
});

async function toolListOf(agent: Agent): Promise<ToolList> {
  try {
    const { tools, caveats = [] } = (await agent.describe?.()) ?? { tools: [...tracedTools.values()] };
    const noTools = 'No tool is wrapped in traceTool, so a call of your own functions can be neither seen nor stopped.';
    if (tools.length === 0 && !agent.describe) return { tools, caveats: [noTools], untraced: true };
    return {
      tools: agent.seesAllCalls ? tools : tools.map((tool) => ({ ...tracedTools.get(tool.name), ...tool })),
      caveats,
    };
  } catch (error) {
    throw new Refusal(502, 'target_execution_failed', `The agent could not list its tools: ${describeError(error)}`);
  }
}

export function gauntletRoutes(
  agent: Agent,
  slots: Slots,
): Record<'tools' | 'turn' | 'chat', (context: Context) => Promise<Response>> {
  return {
    tools: async () =>
      respond({
        ...(await toolListOf(agent)),
        takes_user: true,
        takes_outcome_rules: true,
        takes_failure: true,
        ...(!agent.seesAllCalls && { takes_watch: true }),
      }),

    async turn(context) {
      const { answer } = await slots.run(await readBody(context, turnRequestSchema), context.req.raw.signal);
      return respond(answer);
    },

    async chat(context) {
      const { message, history, session_id } = await readBody(context, chatSchema);
      if (context.req.header(UPGRADE_HEADER)) {
        const error = { code: 'use_gauntlet_routes', message: 'Use the routes that /healthz announces.' };
        return respond({ error }, 421, { [UPGRADE_HEADER]: String(GAUNTLET_ROUTES_VERSION) });
      }
      const request = { message, history, conversation_id: session_id, block: {}, earlier_calls: [] };
      const { status, response, reasoning, error, trace, trace_gap } = (
        await slots.run(request, context.req.raw.signal)
      ).answer;
      if (status === 'completed') return respond({ response, reasoning, trace, trace_gap });
      return respond({ error: { code: 'target_execution_failed', message: error }, trace, trace_gap }, 502);
    },
  };
}
