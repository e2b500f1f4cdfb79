import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { callsIn, type StepEvent } from '../../model/events.js';
import type { Collected, Evidence, WatchedStep } from '../evidence.js';
import { ruleGap } from '../rule-gap.js';
import { parseTrace } from './trace.js';

export function collectTraces(
  sent: readonly StepEvent[],
  watched: Pick<WatchedStep, 'canaries' | 'earlier'> = { canaries: {}, earlier: [] },
  tools?: ToolInfo[],
): Collected {
  const events: StepEvent[] = [];
  let isTraced = false;
  let gap: string | undefined;
  for (const event of sent) {
    if (event.type !== 'trace') continue;
    const { trace, traceGap } = parseTrace(event.entries);
    for (const call of trace ?? []) events.push({ type: 'call', call });
    isTraced ||= trace !== undefined;
    gap ??= event.gap ?? traceGap;
  }
  gap ??= ruleGap(watched, callsIn(events), tools);
  return { events, complete: isTraced && gap === undefined, gap };
}

/** The calls that the agent itself lists in its reply. They have already run. */
export const inlineEvidence: Evidence = {
  can: ['observe'],
  fixForNoCalls:
    'Use --gateway, have the agent return its calls as "trace": [{"tool", "args"}], name that field with --trace-field, wrap the agent with the SDK, or remove the tool rules.',
  watch: (watched) => ({ collect: (sent) => collectTraces(sent, watched) }),
};
