import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Target } from './events.js';

/** A way to talk to the agent, and what it makes possible. */
export interface Link {
  target: Target;
  /** Whether the agent is given a way, other than cookies, to know a conversation's earlier turns. */
  carriesHistory: boolean;
  /** The shape of its requests and replies is the agent's own, not a protocol's. */
  guessesFields?: boolean;
  /** Puts the message in all the usual fields. There when its own field is only the default. */
  inEveryField?: Target;
  /** Known only through the SDK, which is also the only way to stop a tool or plant text in its result. */
  tools?: ToolInfo[];
  /** What the adapter cannot stop or see. */
  caveats?: string[];
}
