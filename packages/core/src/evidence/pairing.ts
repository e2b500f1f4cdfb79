import { isDeepStrictEqual } from 'node:util';
import { isSameTool } from '@gauntlet/target-sdk/protocol';
import type { ToolCall } from '../model/events.js';

export interface Pairing {
  /** For each seen call, in order, the other source's account of it. */
  twins: (ToolCall | undefined)[];
  /** The calls that only the other source has. */
  unpaired: ToolCall[];
}

/** Finds the calls that two sources both tell of: first those with equal arguments, then the rest of a tool's in order. */
export function pairCalls(seen: readonly ToolCall[], others: readonly ToolCall[]): Pairing {
  const unpaired = [...others];
  function take({ tool }: ToolCall, fits: (other: ToolCall) => boolean): ToolCall | undefined {
    const at = unpaired.findIndex((other) => isSameTool(tool, other.tool) && fits(other));
    return at < 0 ? undefined : unpaired.splice(at, 1)[0];
  }
  const exact = seen.map((call) => take(call, ({ args }) => isDeepStrictEqual(args, call.args)));
  // A call that was stopped cannot be one that ran with other arguments.
  const twins = seen.map((call, index) => exact[index] ?? take(call, () => !call.blocked));
  return { twins, unpaired };
}
