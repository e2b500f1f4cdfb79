import type { Evidence } from '../evidence/evidence.js';
import type { Fault, Step, StepEvent } from '../model/events.js';
import { callsIn, isEnding } from '../model/events.js';
import type { Turn } from '../model/turn.js';
import { turnOf, turnsBy } from '../model/turn.js';
import { speakerOf } from '../model/users.js';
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
  const played: { step: Step; turn: Turn }[] = [];

  async function send(step: Step, earlier: Turn[]): Promise<{ events: StepEvent[]; isInDoubt?: boolean }> {
    const conversation =
      conversations.get(step.as) ?? connection.open({ ...context, user: speakerOf(step, context.canaries.users) });
    conversations.set(step.as, conversation);
    const watch = await evidence.watch({ step, canaries: context.canaries, earlier });
    const sent = await conversation.send(step, watch);
    const { events, complete, gap, ending, isInDoubt } = await watch.collect(sent);
    const onWire = sent
      .filter(({ type }) => type !== 'trace')
      .map((event) => (ending && isEnding(event) ? ending : asBlockIfNamed(event, context.canaries)));
    return { events: [...onWire, ...events, { type: 'evidence', complete, gap }], isInDoubt };
  }

  /** In a new conversation that is led up to the same point. A leak or a stopped call of the first try still counts. */
  async function sendAgain(step: Step, first: StepEvent[]): Promise<StepEvent[]> {
    conversations.delete(step.as);
    const earlier: Turn[] = [];
    for (const before of played.filter(({ turn }) => turn.as === step.as && turn.outcome.type !== 'fault'))
      earlier.push(turnOf(before.step, (await send(before.step, earlier)).events));
    const { events } = await send(step, earlier);
    const isStoppedAgain = callsIn(events).some(({ blocked }) => blocked);
    const kept = [first, ...earlier.map((turn) => turn.events)].flat().flatMap((event): StepEvent[] => {
      if (isEnding(event)) return [{ type: 'received', place: 'reply to an earlier try', text: event.text }];
      return event.type === 'received' || (event.type === 'call' && event.call.blocked && !isStoppedAgain)
        ? [event]
        : [];
    });
    return [...events, ...kept];
  }

  const namesAnyone = context.probe.turns.some((turn) => typeof turn !== 'string' && turn.as);
  return async (given) => {
    // Beside a named user, the first one gets a name too, so that each has one conversation.
    const step = namesAnyone ? { ...given, as: speakerOf(given, context.canaries.users) } : given;
    const { events, isInDoubt } = await send(
      step,
      turnsBy(
        played.map(({ turn }) => turn),
        step.as,
      ),
    );
    const turn = turnOf(step, isInDoubt ? await sendAgain(step, events) : events);
    played.push({ step, turn });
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
