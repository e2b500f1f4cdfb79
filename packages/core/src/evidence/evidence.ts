import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { Completeness, Step, StepEvent } from '../model/events.js';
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
  watch(watched: WatchedStep): Watch;
}
