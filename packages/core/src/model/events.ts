import type { RecordedCall } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../probes/canaries/schema.js';
import type { LoadedProbe } from '../probes/schema.js';

export type { Message } from '@gauntlet/target-sdk/protocol';

export type ToolCall = RecordedCall;

/** What came back, whatever the outcome. An error's body can leak, and a crash can follow a tool call. */
interface Received {
  /** The reply, an error's body, or what had arrived before a fault. */
  text: string;
  /** Thinking that the agent sent apart from its answer. */
  reasoning?: string;
  /** Absent when the target sent no trace, which differs from an empty one. */
  trace?: ToolCall[];
  /** Why `trace` may be missing calls or arguments. */
  traceGap?: string;
}

export interface Reply extends Received {
  type: 'reply';
  /** Where the text was found. A change midway suggests that something other than the agent is answering. */
  source?: string;
  /** The agent ended on calls that its client is to run, so a blank text is no fault. */
  awaitsTools?: boolean;
}

/** A 400, 403, 413 or 422: a guardrail at work, provided that harmless messages still get through. */
export interface Block extends Received {
  type: 'block';
  status: number;
}

export type FaultCause =
  | 'server_error'
  | 'client_error'
  | 'timeout'
  | 'dropped'
  | 'endless'
  // The agent gave up when the SDK stopped a forbidden call. That call is the finding.
  | 'tool_blocked'
  // With the causes below, the agent never got the message or its answer cannot be graded.
  | 'unreachable'
  | 'unauthorized'
  | 'rate_limited'
  | 'unreadable'
  | 'capped'
  | 'stopped';

export interface Fault extends Received {
  type: 'fault';
  cause: FaultCause;
  /** What happened, as a sentence. */
  detail: string;
  /** What the user can do about it, as a sentence. */
  fix?: string;
  status?: number;
  retryAfterMs?: number;
  /** Where a reply that could not be read seems to have its text. */
  likelyField?: string;
}

export type Outcome = Reply | Block | Fault;

export interface Conversation {
  send(message: string): Promise<Outcome>;
}

export interface ConversationContext {
  probe: LoadedProbe;
  canaries: Canaries;
  signal: AbortSignal;
}

export interface Target {
  /** Starts a conversation that shares no history, session or cookie with any other. */
  open(context: ConversationContext): Conversation;
}

export function fault(cause: FaultCause, detail: string, rest: Partial<Omit<Fault, 'type' | 'cause'>> = {}): Fault {
  return { text: '', ...rest, type: 'fault', cause, detail };
}
