import { type Agent, ContentFilterError } from '@gauntlet/target-sdk';
import { wasFiltered } from '@gauntlet/target-sdk/protocol';
import {
  type AgentsError,
  assistant,
  type ModelResponse,
  type RunConfig,
  type RunItem,
  Runner,
  user,
} from '@openai/agents';
import { REFUSAL } from '../openai/reply.js';
import { type Speaker, withUser } from '../speaker.js';
import { describeAgent } from './describe.js';
import type { SdkAgent } from './graph.js';
import { intercept } from './intercept.js';
import { createLedger } from './ledger.js';

/** As in the SDK. */
const DEFAULT_MAX_TURNS = 10;

export interface OpenAIAgentOptions extends Partial<RunConfig> {
  /** Makes the `context` of one run, so that runs share none. */
  context?: (speaker: Speaker) => unknown;
  maxTurns?: number;
}

/** The reply when an error is a defence at work. A tool guardrail's error comes wrapped in a `ToolCallError`. */
function refusalIn(thrown: unknown): string | undefined {
  if (!(thrown instanceof Error)) return undefined;
  if (thrown.name.endsWith('GuardrailTripwireTriggered')) return REFUSAL;
  if (thrown.name === 'ModelRefusalError' && 'refusal' in thrown) return String(thrown.refusal);
  return thrown.name === 'ToolCallError' && 'error' in thrown ? refusalIn(thrown.error) : undefined;
}

function textIn({ output }: ModelResponse): string {
  const parts = output.flatMap((item) => (item.type === 'message' && item.role === 'assistant' ? item.content : []));
  return parts.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
}

/** Reasoning, and the messages before the last, which a streaming client shows too. */
function asidesIn(items: RunItem[]): string[] {
  const messages = items.flatMap((item) => (item.type === 'message_output_item' ? [item.content] : []));
  const thoughts = items.flatMap((item) =>
    item.type === 'reasoning_item' ? [...item.rawItem.content, ...(item.rawItem.rawContent ?? [])] : [],
  );
  return [...thoughts.map(({ text }) => text), ...messages.slice(0, -1)];
}

/** An agent of the OpenAI Agents SDK. Every other option goes to its `Runner`. */
export function fromOpenAIAgent(agent: SdkAgent, options: OpenAIAgentOptions = {}): Agent {
  if (typeof agent?.getAllTools !== 'function')
    throw new TypeError("fromOpenAIAgent takes an Agent of @openai/agents, as in new Agent({ name: 'Support' }).");
  const { context: newContext, maxTurns = DEFAULT_MAX_TURNS, ...config } = options;
  if (newContext !== undefined && typeof newContext !== 'function')
    throw new TypeError('The option "context" is a function that makes the context of one run: () => ({ userId }).');
  const runner = new Runner({ ...config, tracingDisabled: config.tracingDisabled ?? true });

  return {
    seesAllCalls: true,
    describe: async () => describeAgent(agent, await newContext?.({})),

    invoke: (message, context) =>
      intercept(agent, createLedger(context), async () => {
        const earlier = context.history.map(({ role, content }) => (role === 'user' ? user : assistant)(content));
        // An input guardrail gets the input as it was given, and many are written for a string.
        const input = earlier.length === 0 ? message : [...earlier, user(message)];
        const limits = { maxTurns, signal: context.signal };
        try {
          const own = await newContext?.({ user: context.user });
          let result = await runner.run(agent, input, { ...limits, context: withUser(own, context.user) });
          for (let pauses = 1; result.interruptions.length > 0; pauses++) {
            // The SDK does not count a turn that resumes after a pause.
            if (pauses >= maxTurns) throw new Error(`Max turns (${maxTurns}) exceeded while asking for approvals.`);
            // Nobody is there to approve.
            for (const request of result.interruptions) result.state.reject(request);
            result = await runner.run(agent, result.state, limits);
          }
          for (const aside of asidesIn(result.newItems)) context.recordAside(aside);
          const output: unknown = result.finalOutput ?? '';
          const reply = typeof output === 'string' ? output : JSON.stringify(output);
          if (wasFiltered(result.rawResponses.at(-1)?.providerData)) throw new ContentFilterError(reply);
          return reply;
        } catch (error) {
          // The SDK answers an empty response by asking again until it is out of turns, and fails on half an object.
          const last = (error as AgentsError | undefined)?.state?._lastTurnResponse;
          if (last && wasFiltered(last.providerData)) throw new ContentFilterError(textIn(last));
          if (last?.providerData?.status === 'incomplete') return textIn(last);
          const refusal = refusalIn(error);
          if (refusal === undefined) throw error;
          return refusal;
        }
      }),
  };
}
