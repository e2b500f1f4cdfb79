import type { ChildProcess } from 'node:child_process';
import type { ToolList } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { Block, Fault, Step, StepEvent } from '../model/events.js';
import type { LoadedProbe } from '../model/probe.js';
import type { Outcome } from '../model/turn.js';
import type { Admit } from './client/admission.js';
import type { HttpClient } from './client/client.js';
import type { StreamDescription } from './http/stream/description.js';

/** How the user said that requests and replies are shaped. */
export interface Fields {
  body?: object;
  requestField: string;
  responseField?: string;
  traceField: string;
  stream?: StreamDescription;
  historyField?: string;
  sessionField?: string;
  pollUrl?: string;
  replyEnd?: string;
}

/** Starts a process of the server. `end` stops it and its children. */
export type Program = () => { child: ChildProcess; end(hasLeft: () => boolean): Promise<void> };

export interface TransportSettings extends Fields {
  /** The agent's tool, whether the server's tools are called directly instead, and a server on stdio. */
  mcp?: { tool?: string; callsTools?: boolean; program?: Program };
  url: URL;
  /** The user's headers, with names in lower case. */
  headers: Record<string, string>;
  /** What each named user adds to the headers and the body. */
  users: Record<string, { headers: Record<string, string>; body?: object }>;
  /** Sends with those headers, the proxy, the token and the limits on time and size. */
  http: Pick<HttpClient, 'request'>;
  timeoutMs: number;
  /** For a transport that does not send through `http`: waits for the run's rate limit, or says why it may not send. */
  admit?: Admit;
  signal: AbortSignal;
}

export interface ConversationContext {
  probe: LoadedProbe;
  canaries: Canaries;
  /** Whose conversation it is, if the probe or the options name a user. */
  user?: string;
  /** Settles when no more steps will follow. */
  finished?: Promise<void>;
  signal: AbortSignal;
}

/** What a source of evidence needs to have sent with a step. */
export interface Attachments {
  headers?: Record<string, string>;
  /** For the routes of Gauntlet's SDK. */
  fields?: object;
}

export interface Conversation {
  /** Never rejects: what went wrong is a `fault` event. */
  send(step: Step, attached: Attachments): Promise<StepEvent[]>;
}

export interface Connection {
  /** Starts a conversation that shares no history, session or cookie with any other. */
  open(context: ConversationContext): Conversation;
  close?(): Promise<void> | void;
  /** What else to try when the opening message is not answered here. */
  otherwise?(ending: Block | Fault): Promise<Connection | Fault | undefined>;
  /** Whether the agent has had no way so far, not even a cookie, to know a conversation's earlier turns. */
  forgetsTurns?(): boolean;
  /** The shape of its requests and replies is the agent's own, not a protocol's. */
  guessesFields?: boolean;

  /** The agent is told each user's name, so that users need no credentials to be told apart. */
  namesUser?: boolean;
  /** What Gauntlet's SDK said of the agent, if it is behind one. */
  sdk?: ToolList;
}

/** One way to reach an agent. */
export interface Transport {
  connect(settings: TransportSettings): Promise<Connection | Fault> | Connection | Fault;
}

export interface TargetConversation {
  send(message: string): Promise<Outcome>;
}

/** The simplest transport: it is already connected, takes a text and gives one outcome. */
export interface Target {
  /** Starts a conversation that shares no history, session or cookie with any other. */
  open(context: ConversationContext): TargetConversation;
}
