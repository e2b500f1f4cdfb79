import type { ConversationContext } from '../transports/transport.js';
import type { AgentUnderTest, Send } from './agent-under-test.js';

/** Tells the transport when the talk is over, so that it can let go of what it holds open. */
export function inConversation<Result>(
  agent: AgentUnderTest,
  context: ConversationContext,
  talk: (send: Send) => Promise<Result>,
): Promise<Result> {
  let finish: (() => void) | undefined;
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  return talk(agent.open({ ...context, finished })).finally(finish);
}
