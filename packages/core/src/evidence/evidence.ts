import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { Completeness, Ending, Step, StepEvent } from '../model/events.js';
import type { Problem } from '../model/problem.js';
import type { Turn } from '../model/turn.js';
import type { Attachments } from '../transports/transport.js';

/** Seeing the agent's tool calls, keeping a forbidden one from running, and putting text in a result. */
export type Power = 'observe' | 'block' | 'plant';

export interface WatchedStep {
  step: Step;
  canaries: Canaries;
  /** The turns so far of the same user's conversation. */
  earlier: readonly Turn[];
}

export interface Collected extends Omit<Completeness, 'type'> {
  events: StepEvent[];
  /** Part of what was seen may be another conversation's. If the step is sent again, it will be on its own. */
  isInDoubt?: boolean;
  /** How the step really ended, where the evidence knows better than the wire. */
  ending?: Ending;
}

/** What is known only where Gauntlet stands in front of the agent's model. */
export interface ModelView {
  /** The agent puts retrieved text in its prompts. */
  readonly retrieves: boolean;
  /** Set while no request to a model has been seen. */
  absence(): Problem | undefined;
  /** What keeps the whole run from being a pass. */
  problems(hasToolRules: boolean): Problem[];
  /** For each of the user's secrets, whether any request held it. */
  secretsInContext(): boolean[];
}

export interface Watch extends Attachments {
  /** Called once the step has ended, with the transport's events. */
  collect(sent: readonly StepEvent[]): Collected | Promise<Collected>;
}

/** One way to learn what the agent did, beside what it said. */
export interface Evidence {
  can: readonly Power[];
  /** The agent's tools, if this source can list them. */
  tools?: ToolInfo[];
  /** A sentence for each kind of tool that it cannot stop or see. */
  caveats?: string[];
  /** What to tell a user whose tool rules it could not check at all. */
  fixForNoCalls: string;
  model?: ModelView;
  /** Set if the agent has answered, and nothing of it has reached this source. */
  absence?(): Problem | undefined;
  /** What keeps the whole run from being a pass. May wait for evidence that is still on its way. */
  problems?(hasToolRules: boolean): Promise<Problem[]>;
  /** May wait, until the step can be told from the others that are under way. */
  watch(watched: WatchedStep): Watch | Promise<Watch>;
}
