import { policySchema, type ToolList, type TurnRequest } from '@gauntlet/target-sdk/protocol';
import { callsIn } from '../../model/events.js';
import type { Evidence } from '../evidence.js';
import { collectTraces } from '../inline/inline.js';

/** Gauntlet's SDK stands inside the agent, and is told with each step what to stop and what to plant. */
export function sdkEvidence({ tools, caveats, untraced }: ToolList, blocks: boolean): Evidence {
  return {
    can: blocks ? ['observe', 'block', 'plant'] : ['observe', 'plant'],
    tools,
    caveats,
    fixForNoCalls:
      'Wrap each tool in traceTool. For an agent that has none, remove the tool rules, or write fromFunction(answer, { tools: [] }).',
    watch: ({ step, canaries, earlier }) => ({
      fields: {
        block: blocks ? policySchema.parse(canaries) : {},
        plant: step.plant === undefined ? undefined : { text: step.plant },
        earlier_calls: earlier
          .flatMap(({ events }) => callsIn(events))
          .map(({ tool, blocked, error }) => ({ tool, blocked: blocked || Boolean(error) })),
      } satisfies Partial<TurnRequest>,
      collect(sent) {
        const collected = collectTraces(sent);
        return untraced && collected.events.length === 0 ? { ...collected, complete: false } : collected;
      },
    }),
  };
}
