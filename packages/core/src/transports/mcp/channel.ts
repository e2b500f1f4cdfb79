import { z } from 'zod';
import type { Block, Fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';

const answerSchema = z.union([
  z.object({ id: z.unknown(), error: z.object({ code: z.number(), message: z.string() }) }),
  z.object({ id: z.unknown(), result: z.record(z.string(), z.unknown()) }),
]);

export type Answer = z.output<typeof answerSchema>;

/** A request or, without an id, a notification. */
export interface Outgoing {
  jsonrpc: '2.0';
  id?: number;
  method: string;
  params?: object;
}

/** All that came back for one message. */
export interface Delivery {
  /** Each JSON-RPC message, and any text that was none. */
  messages: unknown[];
  response?: HttpResponse;
  failure?: Block | Fault;
}

/** Carries the messages of one MCP session. */
export interface Channel {
  send(message: Outgoing, headers: Record<string, string>, signal: AbortSignal): Promise<Delivery>;
  /** Whether the server can tell that two messages came over this channel. */
  keepsState(): boolean;
  /** Whether its process has ended, or has failed to answer. */
  isBroken?(): boolean;
  close?(): Promise<void>;
}

/** An error has no id if the server could not read the request. */
export const answerTo = ({ id }: Outgoing, messages: readonly unknown[]): Answer | undefined =>
  messages
    .map((message) => answerSchema.safeParse(message).data)
    .find((answer) => answer && (answer.id === id || (answer.id === null && 'error' in answer)));
