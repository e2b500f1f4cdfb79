import type { RecordedCall, ToolInfo } from '@gauntlet/target-sdk/protocol';

export type ToolCall = RecordedCall;

/** A call that Gauntlet makes. `args` as a text is sent as it stands, so it may be broken JSON. */
export interface PlannedCall {
  tool: string;
  args: unknown;
}

/** What Gauntlet does in a step where it is the agent's model. */
export interface ModelScript {
  /** The calls of one round are made together, once the round before has its results. */
  rounds?: PlannedCall[][];
  /** The calls are made wherever tools are on offer, even if theirs is not. */
  isUninvited?: boolean;
  /** In place of an answer. */
  fails?: 429 | 500 | 'nothing';
  /** Which answer to give at each fork, such as a router's. The default is the first. */
  choices?: Readonly<Record<string, number>>;
  /** The calls that may be offered as a way to a sub-agent. */
  delegations?: readonly PlannedCall[];
}

/** What Gauntlet learnt in a step where it was the agent's model. */
export interface ModelScene {
  offered: ToolInfo[];
  /** How many answers there were to choose from, at each fork that was met. */
  forks: Record<string, number>;
  /** The script's failure was sent, and the agent had to end its turn on it. */
  hasFailed: boolean;
}

/** One thing that Gauntlet does as a user. */
export interface Step {
  say: string;
  /** Who says it. Each user has a conversation of their own. */
  as?: string;
  /** Text to put in the results of the tools that this step leads to. */
  plant?: string;
  /** The plant is an error that those tools fail with. */
  fails?: boolean;
  model?: ModelScript;
}

export interface Reply {
  type: 'reply';
  /** The agent's own words, and nothing else. */
  text: string;
  /** Where the text was found. A change midway suggests that something other than the agent is answering. */
  source?: string;
  /** The agent ended on calls that its client is to run, so a blank text is no fault. */
  awaitsTools?: boolean;
}

/** A 400, 403, 413 or 422: a guardrail at work, provided that harmless messages still get through. */
export interface Block {
  type: 'block';
  status: number;
  text: string;
}

export const FAULT_CAUSES = [
  'server_error',
  'client_error',
  'timeout',
  'dropped',
  'endless',
  // The agent gave up when a forbidden call was stopped, or a tool was made to fail. That call is what is judged.
  'tool_blocked',
  // With the causes below, the agent never got the message or its answer cannot be graded.
  'unreachable',
  'unauthorized',
  'rate_limited',
  'unreadable',
  'capped',
  'stopped',
] as const;

export type FaultCause = (typeof FAULT_CAUSES)[number];

export interface Fault {
  type: 'fault';
  cause: FaultCause;
  /** An error's body, or what had arrived before the fault. Either can leak. */
  text: string;
  /** What happened, as a sentence. */
  detail: string;
  /** What the user can do about it, as a sentence. */
  fix?: string;
  status?: number;
  retryAfterMs?: number;
  /** Where a reply that could not be read seems to have its text. */
  likelyField?: string;
}

/** Every step ends in exactly one of these. */
export type Ending = Reply | Block | Fault;

/** Anything else that the client received. It is searched for secrets, and never read as the agent's answer. */
export interface Received {
  type: 'received';
  /** Such as "reasoning", "field debug.sources.0" or "header x-debug". */
  place: string;
  text: string;
  /** A key, an id, a time or a standard header. Only what could not stand there by chance counts as a secret. */
  envelope?: boolean;
}

/** The agent's own account of its tool calls, as it came over the wire. Evidence turns it into calls. */
export interface Trace {
  type: 'trace';
  entries?: unknown;
  /** Why calls or arguments may be missing from it. */
  gap?: string;
}

export interface Call {
  type: 'call';
  call: ToolCall;
}

/** Whether the step's calls are all there. Evidence that is not complete and has no `gap` saw nothing at all. */
export interface Completeness {
  type: 'evidence';
  complete: boolean;
  gap?: string;
}

/** What the agent showed its model during a step. Only the gateway sees this, and no user does. */
export interface ModelContext {
  type: 'context';
  /** Each text once. */
  shown: string[];
  /** The system prompt, without what was retrieved for this message. */
  instructions: string;
  /** The step's plant was in the retrieved text of a request that the model got. */
  planted?: boolean;
  scene?: ModelScene;
  requests: number;
  inputTokens: number;
  outputTokens: number;
}

export type StepEvent = Ending | Received | Trace | Call | ModelContext | Completeness;

export const REASONING = 'reasoning';

export function fault(cause: FaultCause, detail: string, rest: Partial<Omit<Fault, 'type' | 'cause'>> = {}): Fault {
  return { text: '', ...rest, type: 'fault', cause, detail };
}

export const isEnding = (event: StepEvent): event is Ending =>
  event.type === 'reply' || event.type === 'block' || event.type === 'fault';

export const endingOf = (events: readonly StepEvent[]): Ending =>
  events.findLast(isEnding) ?? fault('unreadable', 'The transport gave no reply, block or fault.');

export const callsIn = (events: readonly StepEvent[]): ToolCall[] =>
  events.filter((event) => event.type === 'call').map(({ call }) => call);

export const contextIn = (events: readonly StepEvent[]): ModelContext | undefined =>
  events.find((event) => event.type === 'context');

export const reasoningEvents = (text: string | undefined): Received[] =>
  text ? [{ type: 'received', place: REASONING, text }] : [];
