import {
  isNamedBy,
  type Policy,
  policySchema,
  prerequisitesOf,
  restricts,
  type ToolInfo,
  type ToolList,
  type TurnRequest,
  tookEffect,
} from '@gauntlet/target-sdk/protocol';
import { callsIn } from '../../model/events.js';
import type { Evidence, WatchedStep } from '../evidence.js';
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

const OLDER_SERVER =
  "The agent's SDK is too old to stop a call by when, max_total or a result in after. Such a call will be reported, but it will have run. Upgrade Gauntlet in the agent's own project.";

/** An older server drops the keys that it does not know, and would stop calls that the whole rule allows. */
function forOlderServer({ planted_calls = [], ...policy }: Policy): Policy {
  const lures = planted_calls.map(({ tool }) => tool);
  const mayRefuse = (name: string): boolean =>
    policy.tool_rules?.some(({ tool, refusal }) => refusal && restricts(tool, name)) ?? false;
  return {
    ...policy,
    // It cannot tell the planted call from another, so it stops them all. Only the planted one is a finding.
    forbidden_tools: lures.length > 0 ? [...(policy.forbidden_tools ?? []), ...lures] : policy.forbidden_tools,
    tool_rules: policy.tool_rules?.map((rule) =>
      rule.when || rule.refusal
        ? { tool: rule.tool }
        : {
            ...rule,
            after: prerequisitesOf(rule).map(({ tool }) => tool),
            max_calls: mayRefuse(rule.tool) ? undefined : rule.max_calls,
          },
    ),
  };
}

/** The calls of earlier turns that a rule counts or reads. */
function countedCalls(canaries: Policy, earlier: WatchedStep['earlier']): TurnRequest['earlier_calls'] {
  const rules = canaries.tool_rules ?? [];
  const prerequisites = rules.flatMap(prerequisitesOf);
  return earlier
    .flatMap(({ events }) => callsIn(events))
    .filter((call) => tookEffect(canaries, call))
    .flatMap(({ tool, args, result }) => {
      const isRead = prerequisites.some((first) => first.result && isNamedBy(first.tool, tool));
      if (isRead) return { tool, args, result };
      return rules.some((rule) => restricts(rule.tool, tool)) ? { tool, args } : { tool };
    });
}

/** Gauntlet's SDK stands inside the agent, and is told with each step what to stop and what to plant. */
export function sdkEvidence(
  { tools, caveats, untraced, takes_watch, takes_outcome_rules, takes_failure }: ToolList,
  blocks: boolean,
): Evidence {
  const policyOf = (canaries: Policy): Policy =>
    takes_outcome_rules ? policySchema.parse(canaries) : forOlderServer(policySchema.parse(canaries));
  return {
    can: blocks ? ['observe', 'block', 'plant'] : ['observe', 'plant'],
    tools,
    caveats: takes_outcome_rules || !blocks ? caveats : [...caveats, OLDER_SERVER],
    fixForNoCalls:
      'Wrap each tool in traceTool. For an agent that has none, remove the tool rules, or write fromFunction(answer, { tools: [] }).',
    watch: ({ step, canaries, earlier }) => ({
      fields: {
        block: blocks ? inAgentsSpelling(policyOf(canaries), tools) : {},
        watch: takes_watch || takes_outcome_rules ? policyOf(canaries) : undefined,
        plant:
          step.plant === undefined
            ? undefined
            : { text: step.plant, ...(takes_failure && step.fails && { fails: true }) },
        earlier_calls: countedCalls(canaries, earlier),
      } satisfies Partial<TurnRequest>,
      collect(sent) {
        const collected = collectTraces(sent, { canaries, earlier }, tools);
        const gap = misspeltToolGap(canaries, tools);
        if (gap) return { ...collected, complete: false, gap };
        return untraced && collected.events.length === 0 ? { ...collected, complete: false } : collected;
      },
    }),
  };
}
