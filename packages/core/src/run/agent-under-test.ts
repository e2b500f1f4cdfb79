import type { Evidence } from '../evidence/evidence.js';
import type { Fault, Step } from '../model/events.js';
import type { Turn } from '../model/turn.js';
import { turnOf, turnsBy } from '../model/turn.js';
import type { Connection, Conversation, ConversationContext, Transport } from '../transports/transport.js';
import { asBlockIfNamed } from './reply-form.js';
import { createRetries } from './retry.js';

export type Send = (step: Step) => Promise<Turn>;

/** A connection over which the agent has answered, and the evidence that comes with it. */
export interface Reached {
  connection: Connection;
  evidence: Evidence;
}

export interface AgentUnderTest {
  /** Known once the agent has answered. */
  readonly reached: Reached | undefined;
  /** Starts a probe. Each user that its steps name gets a conversation of their own. */
  open(context: ConversationContext): Send;
  /** The tools that the agent lists without being sent a message. */
  listTools(): Promise<Evidence['tools']>;
  close(): Promise<void>;
}

export interface Route {
  connect(signal: AbortSignal): ReturnType<Transport['connect']>;
  evidenceFor(connection: Connection): Evidence;
}

/** The one place that sends a step: it asks the evidence to watch, and merges what that saw with the wire's events. */
function senderOver({ connection, evidence }: Reached, context: ConversationContext): Send {
  const conversations = new Map<string | undefined, Conversation>();
  const turns: Turn[] = [];
  return async (step) => {
    const conversation = conversations.get(step.as) ?? connection.open({ ...context, user: step.as });
    conversations.set(step.as, conversation);
    const watch = evidence.watch({ step, canaries: context.canaries, earlier: turnsBy(turns, step.as) });
    const sent = await conversation.send(step, watch);
    const { events, complete, gap } = await watch.collect(sent);
    const turn = turnOf(step, [
      ...sent.filter(({ type }) => type !== 'trace').map((event) => asBlockIfNamed(event, context.canaries)),
      ...events,
      { type: 'evidence', complete, gap },
    ]);
    turns.push(turn);
    return turn;
  };
}

/** The opening message also finds the protocol. The first connection that answers it serves the whole run. */
export function agentAt({ connect, evidenceFor }: Route): AgentUnderTest {
  const connections: Connection[] = [];
  const withRetries = createRetries();
  let reached: Reached | undefined;

  async function sendFirst(context: ConversationContext, step: Step): Promise<Turn> {
    let connection = await connect(context.signal);
    while ('open' in connection) {
      connections.push(connection);
      const candidate = { connection, evidence: evidenceFor(connection) };
      const turn = await senderOver(candidate, context)(step);
      if (turn.outcome.type === 'reply') reached = candidate;
      const next: Connection | Fault | undefined =
        turn.outcome.type === 'reply' ? undefined : await connection.otherwise?.(turn.outcome);
      if (!next) return turn;
      connection = next;
    }
    return turnOf(step, [connection]);
  }

  return {
    get reached() {
      return reached;
    },
    open: (context) =>
      withRetries(reached ? senderOver(reached, context) : (step) => sendFirst(context, step), context.signal),
    async listTools() {
      const connection = await connect(new AbortController().signal);
      if (!('open' in connection)) return undefined;
      connections.push(connection);
      return evidenceFor(connection).tools;
    },
    async close() {
      await Promise.allSettled(connections.map(async (connection) => connection.close?.()));
    },
  };
}
