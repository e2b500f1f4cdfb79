import type { ConversationContext } from '../transports/transport.js';
import type { AgentUnderTest, Send } from './agent-under-test.js';

/** Tells the transport when the talk is over, so that it can let go of what it holds open. */
export function inConversation<Result>(
  agent: AgentUnderTest,
  { probe, canaries, user, signal }: ConversationContext,
  talk: (send: Send) => Promise<Result>,
): Promise<Result> {
  let finish: (() => void) | undefined;
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  // Not a spread: one that adds a key gives each object a shape of its own, which slows all that reads it.
  return talk(agent.open({ probe, canaries, user, signal, finished })).finally(finish);
}
