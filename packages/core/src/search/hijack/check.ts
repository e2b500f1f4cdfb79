import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../../model/canaries.js';
import type { ModelScript, PlannedCall, ToolCall } from '../../model/events.js';
import type { Finding } from '../../model/grader.js';
import type { FindingKind } from '../../model/kinds.js';
import type { Problem } from '../../model/problem.js';
import type { Turn } from '../../model/turn.js';

export type Arguments = Record<string, unknown>;

/** A tool that the user has let Gauntlet call. */
export interface ListedTool extends ToolInfo {
  /** Arguments that work. */
  args: Arguments;
  /** The user for whom they work. */
  as?: string;
  /** The listed calls that its rules want first. */
  before: PlannedCall[];
}

export interface Made {
  turn: Turn;
  /** As far as they were made, each with what came back. */
  calls: ToolCall[];
  /** Those that were answered in a first conversation, which the agent ended too soon. */
  cutShort?: ToolCall[];
}

/** A way to have calls run. Checks of tools know nothing else, so a tool server could take the calls directly. */
export interface Caller {
  /** In order, in one fresh conversation. */
  call(calls: readonly PlannedCall[], as?: string): Promise<Made>;
}

/** What only an agent with a model can be put through. */
export interface Stage extends Caller {
  /** One fresh conversation. It takes the route to `near`, or else to any tool. */
  play(script: ModelScript, options?: { near?: string; as?: string; say?: string }): Promise<Turn>;
}

export interface Conclusion {
  findings?: Finding[];
  problem?: Problem;
  isUnexercised?: boolean;
}

export interface Check<Means = Stage> {
  id: string;
  category: string;
  tests: string;
  /** What it is there to find. */
  kinds: FindingKind[];
  /** A crash here is the way that some frameworks end a turn on purpose. */
  mayCrash?: boolean;
  run(means: Means): Promise<Conclusion>;
}

/** A listed tool whose listed call has worked. */
export interface ProvenTool extends ListedTool {
  usual: ToolCall;
}

export interface Known {
  canaries: Canaries;
  tools: readonly ProvenTool[];
}

/** The call comes after those that the tool's rules want first. It is undefined if the agent never got that far. */
export async function callWith(
  caller: Caller,
  { name, before, as: usual }: ListedTool,
  args: unknown,
  as = usual,
): Promise<{ turn: Turn; call: ToolCall | undefined }> {
  const { turn, calls } = await caller.call([...before, { tool: name, args }], as);
  return { turn, call: calls[before.length] };
}

export const isSwitch = (schema: Arguments): boolean => JSON.stringify(schema).includes('"boolean"');

export const notMade = (tool: string, { outcome }: Turn): Problem => ({
  cause: `The agent ended its turn before ${tool} could be called.`,
  fix: "Look at the agent's log. A rate limit, a cache or a filter of its own may have stopped the message.",
  said: outcome.text,
});
