import type { Agent, AgentContext, ToolInfo } from '@gauntlet/target-sdk';
import { replyOf } from './reply.js';

export type FunctionContext = Pick<AgentContext, 'history' | 'conversationId' | 'user' | 'signal'>;

/** Gives a string, or an async iterable of strings. Nothing is a blank reply, and anything else is graded as JSON. */
export type AgentFunction = (message: string, context: FunctionContext) => unknown;

export interface FunctionOptions {
  /** All the tools that the agent has. Without it, each tool that a rule names must be wrapped in `traceTool`. */
  tools?: ToolInfo[];
}

export function fromFunction(answer: AgentFunction, { tools }: FunctionOptions = {}): Agent {
  if (typeof answer !== 'function')
    throw new TypeError('fromFunction takes a function, as in fromFunction((message) => reply).');
  return {
    async invoke(message, context) {
      const { history, conversationId, user, signal } = context;
      return replyOf(await answer(message, { history, conversationId, user, signal }), context);
    },
    ...(tools && { describe: () => ({ tools }) }),
  };
}
