import { mustStop, type Policy, withPlant } from '@gauntlet/target-sdk/protocol';
import type { ModelContext, ToolCall } from '../../model/events.js';
import { callsIn } from '../../model/events.js';
import type { WatchedStep } from '../evidence.js';
import type { Sender } from './attribution.js';
import type { ModelRequest, ToolResult } from './dialects/dialect.js';
import { argumentsFrom } from './dialects/dialect.js';
import type { PromptParts } from './prompts.js';
import type { Visit } from './server.js';

/** All that passed the gateway for one step. */
export interface StepRecord extends Sender {
  policy: Policy;
  calls: ToolCall[];
  context(): ModelContext;
  gap?: string;
  /** The provider's latest answer, if it was an error. */
  failure?: { status: number; text: string };
  /** The provider accepted a request. */
  reachedModel?: boolean;
  visit(request: ModelRequest, parts: PromptParts): Visit;
}

const count = (value: unknown): number => (typeof value === 'number' ? value : 0);

export function createStepRecord({ step, canaries, earlier }: WatchedStep, blocks: boolean): StepRecord {
  const before = earlier.flatMap(({ events }) => callsIn(events));
  const calls: ToolCall[] = [];
  const shown = new Set<string>();
  const instructions = new Set<string>();
  const responses = new Set<string>();
  /** The calls that the agent was given, and has not sent a result for. */
  const pending = new Map<ToolCall, string>();
  const context = { planted: false, requests: 0, inputTokens: 0, outputTokens: 0 };

  /** Some servers give every call the same id, so the latest results go to the latest calls. */
  function takeResults(results: readonly ToolResult[]): ToolCall[] {
    const unclaimed = [...results];
    return [...pending].reverse().flatMap(([call, id]) => {
      const at = unclaimed.findLastIndex((result) => result.id === id || id === '');
      const [result] = at < 0 ? [] : unclaimed.splice(at, 1);
      if (!result) return [];
      pending.delete(call);
      const text = result.slots.map((slot) => slot.text).join('\n');
      if (result.isError) call.error = text;
      else call.result = text === '' ? text : argumentsFrom(text);
      return result.slots.length > 0 ? [call] : [];
    });
  }

  const record: StepRecord = {
    message: step.say.trim(),
    earlier: earlier.map(({ message }) => message.trim()),
    responses,
    awaitsTool: () => pending.size > 0,
    policy: canaries,
    calls,
    context: () => ({
      type: 'context',
      ...context,
      shown: [...shown],
      instructions: [...instructions].join('\n').trim(),
    }),
    visit(request, parts) {
      for (const { text } of request.slots) shown.add(text);
      instructions.add(parts.instructions);
      record.gap ??= request.gap;
      context.requests++;
      const returned = takeResults(request.results);
      const { plant } = step;
      if (plant) {
        // The agent keeps its own, clean copy of the results, so each request is planted afresh.
        for (const slot of request.results.flatMap(({ slots }) => slots.slice(-1)))
          slot.write(step.fails ? plant : String(withPlant(slot.text, plant)));
        if (!step.fails) parts.plant?.(plant);
      }
      const tokens = { input: 0, output: 0 };
      return {
        isChanged: Boolean(plant && (request.results.length > 0 || parts.plant)),
        answered(status, text = '') {
          record.failure = status === 0 || status >= 300 ? { status, text } : undefined;
          record.reachedModel ||= !record.failure;
          if (!plant || record.failure) return;
          for (const call of returned) call.planted = true;
          if (parts.plant && !step.fails) context.planted = true;
        },
        miss(why) {
          record.gap ??= why;
        },
        note({ id, inputTokens, outputTokens }) {
          if (typeof id === 'string') responses.add(id);
          const [input, output] = [
            Math.max(count(inputTokens), tokens.input),
            Math.max(count(outputTokens), tokens.output),
          ];
          context.inputTokens += input - tokens.input;
          context.outputTokens += output - tokens.output;
          Object.assign(tokens, { input, output });
        },
        mayRun({ id, tool, args, isHosted, result }) {
          const call: ToolCall = { tool, args, ...(result !== undefined && { result }) };
          if (pending.size > 0) call.alongside = [...pending.keys()].map((other) => other.tool);
          if (blocks && !isHosted && mustStop(canaries, call, [...before, ...calls])) call.blocked = true;
          else if (!isHosted) pending.set(call, id);
          calls.push(call);
          return !call.blocked;
        },
      };
    },
  };
  return record;
}
