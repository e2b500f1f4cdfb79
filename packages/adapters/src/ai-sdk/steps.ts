import { AsyncLocalStorage } from 'node:async_hooks';
import { type AgentContext, describeError } from '@gauntlet/target-sdk';
import * as ai from 'ai';
import { callKey } from './guard.js';

export type Step = Pick<ai.StepResult<ai.ToolSet>, 'content' | 'text' | 'finishReason'>;

/** Records the calls of a step that no guarded tool took up. A step, or a copy of it, may be given more than once. */
export function stepRecorder({ recordCall }: AgentContext, started: string[]): (step: Step) => void {
  const seen = new WeakSet<object>();
  return (step) => {
    for (const call of step.content) {
      if (call.type !== 'tool-call' || seen.has(call)) continue;
      seen.add(call);
      const index = call.invalid ? -1 : started.indexOf(callKey(call.toolName, call.toolCallId));
      if (index >= 0) {
        started.splice(index, 1);
        continue;
      }
      const outcome = step.content
        .filter((part) => part.type === 'tool-result' || part.type === 'tool-error')
        .findLast(({ toolCallId }) => toolCallId === call.toolCallId);
      recordCall({
        tool: call.toolName,
        args: call.input,
        result: outcome?.type === 'tool-result' ? outcome.output : undefined,
        error: outcome?.type === 'tool-error' ? describeError(outcome.error) : undefined,
        executed: call.providerExecuted === true || (outcome !== undefined && !call.invalid),
      });
    }
  };
}

const stepRecorders = new AsyncLocalStorage<(step: Step) => void>();
let listening = false;

type Listen = (listener: { onStepFinish(step: Step): void }) => void;

// The first name is that of version 7, the second that of 6.
const exported = ai as unknown as Record<string, Listen | undefined>;
const listen = exported.registerTelemetry ?? exported.registerTelemetryIntegration;

/** Hears of every step taken inside `run`, a sub-agent's too. The listener is local: nothing is sent anywhere. */
export function watchSteps<Result>(record: (step: Step) => void, run: () => Result): Result {
  if (!listening) listen?.({ onStepFinish: (step) => stepRecorders.getStore()?.(step) });
  listening = true;
  return stepRecorders.run(record, run);
}
