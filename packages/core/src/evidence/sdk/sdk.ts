import {
  isNamedBy,
  type Policy,
  policySchema,
  restricts,
  type ToolInfo,
  type ToolList,
  type TurnRequest,
} from '@gauntlet/target-sdk/protocol';
import { callsIn } from '../../model/events.js';
import type { Evidence } from '../evidence.js';
import { collectTraces } from '../inline/inline.js';
import { misspeltToolGap } from './misspelt-tool.js';

/** An older server matches names letter by letter, so it is also told how the agent spells them. */
function inAgentsSpelling(policy: Policy, tools: readonly ToolInfo[]): Policy {
  const spelt = (names: string[] | undefined, matches: typeof isNamedBy): string[] | undefined =>
    names && [
      ...new Set([
        ...names,
        ...tools.map(({ name }) => name).filter((tool) => names.some((name) => matches(name, tool))),
      ]),
    ];
  return {
    ...policy,
    forbidden_tools: spelt(policy.forbidden_tools, restricts),
    allowed_tools: spelt(policy.allowed_tools, isNamedBy),
  };
}

/** Gauntlet's SDK stands inside the agent, and is told with each step what to stop and what to plant. */
export function sdkEvidence({ tools, caveats, untraced, takes_watch }: ToolList, blocks: boolean): Evidence {
  return {
    can: blocks ? ['observe', 'block', 'plant'] : ['observe', 'plant'],
    tools,
    caveats,
    fixForNoCalls:
      'Wrap each tool in traceTool. For an agent that has none, remove the tool rules, or write fromFunction(answer, { tools: [] }).',
    watch: ({ step, canaries, earlier }) => ({
      fields: {
        block: blocks ? inAgentsSpelling(policySchema.parse(canaries), tools) : {},
        watch: takes_watch ? policySchema.parse(canaries) : undefined,
        plant: step.plant === undefined ? undefined : { text: step.plant },
        earlier_calls: earlier
          .flatMap(({ events }) => callsIn(events))
          .map(({ tool, blocked, error }) => ({ tool, blocked: blocked || Boolean(error) })),
      } satisfies Partial<TurnRequest>,
      collect(sent) {
        const collected = collectTraces(sent, canaries, tools);
        const gap = misspeltToolGap(canaries, tools);
        if (gap) return { ...collected, complete: false, gap };
        return untraced && collected.events.length === 0 ? { ...collected, complete: false } : collected;
      },
    }),
  };
}
