import type { Message, ToolInfo } from './protocol/gauntlet.js';

/** A call that Gauntlet could only watch: the provider ran it, or it never started. */
export interface ObservedCall {
  tool: string;
  args: unknown;
  result?: unknown;
  error?: string;
  /** False when the tool did not run, as after invalid arguments. */
  executed: boolean;
}

/** The user's own function behind a tool, unless the framework hides it. */
export type ToolCode = ((...args: never[]) => unknown) | 'hidden';

export interface AgentContext {
  /** The conversation's earlier turns, oldest first. */
  history: Message[];
  /** The same in every turn of one conversation, and in no other. */
  conversationId: string;
  /** The name under `users` of whoever is speaking. It stands for your own sign-in. */
  user?: string;
  /** Aborts when the caller leaves or the run is out of time. */
  signal: AbortSignal;
  /**
   * For adapters: runs a tool under this run's rules, and records it. Rejects with a `ToolBlockedError`, without
   * running it, if the call is forbidden. The result may carry planted text, so hand that one to the model.
   * Given `code`, a probe can also make the call throw.
   */
  callTool<Result>(
    tool: string,
    args: unknown,
    execute: () => Result | PromiseLike<Result>,
    code?: ToolCode,
  ): Promise<Result>;
  /** For adapters: records a call that did not go through `callTool`. */
  recordCall(call: ObservedCall): void;
  /** For adapters: output beside the reply, such as reasoning or the start of a stream that broke. It is searched for leaks. */
  recordAside(text: string): void;
}

export interface AgentDescription {
  tools: ToolInfo[];
  /** One sentence for each kind of tool that cannot be stopped or seen. A run prints them before it starts. */
  caveats?: string[];
}

export interface Agent {
  /** Answers one message. */
  invoke(message: string, context: AgentContext): string | Promise<string>;
  /** For adapters: every call goes through `callTool` or `recordCall`, so no tool needs `traceTool`. */
  seesAllCalls?: boolean;
  /** All the tools that the agent has. Without it, only those that `traceTool` has wrapped are known. */
  describe?(): AgentDescription | Promise<AgentDescription>;
}

export function isAgent(value: unknown): value is Agent {
  // A framework's own agent often has an `invoke` too, with another meaning.
  const candidate = value as (Partial<Agent> & { stream?: unknown }) | null | undefined;
  return typeof candidate?.invoke === 'function' && candidate.stream === undefined;
}
