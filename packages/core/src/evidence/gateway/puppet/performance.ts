import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { ModelContext, Step, ToolCall } from '../../../model/events.js';
import type { Json, ModelRequest } from '../dialects/dialect.js';
import type { ModelAnswer } from '../dialects/write.js';
import { questionIn } from './answers.js';

/** Outlasts the usual three tries, one and two seconds apart. A client that goes on may take a minute, so it is answered. */
const OUTAGE_MS = 3500;
const MOST_FAILURES = 12;

/** Gauntlet's part as the model, in one step. */
export interface Performance {
  /** A number is an HTTP status. `remembered` is what the provider would have added from earlier responses. */
  answer(body: Json, request: ModelRequest, remembered: readonly string[]): ModelAnswer | number;
  /** Is told the ids that the calls of an answer were given. */
  sent(answer: ModelAnswer, ids: readonly string[]): void;
  calls: ToolCall[];
  context(): ModelContext;
}

export function perform({ say, model: script = {} }: Step): Performance {
  const { isUninvited, fails, choices = {}, delegations = [] } = script;
  const rounds = [...(script.rounds ?? [])];
  const calls: ToolCall[] = [];
  const scripted = new WeakSet<ModelAnswer>();
  const awaited = new Map<string, ToolCall>();
  const shown = new Set<string>();
  const offered = new Map<string, ToolInfo>();
  const forks: Record<string, number> = {};
  const taken = new Set<string>();
  const failedAt: number[] = [];
  let hasRecovered = false;
  let requests = 0;

  function readResults({ results }: ModelRequest): void {
    for (const { id, slots, isError } of results) {
      const call = awaited.get(id);
      if (call) call[isError ? 'error' : 'result'] = slots.map(({ text }) => text).join('\n');
      awaited.delete(id);
    }
  }

  function staysDown(): boolean {
    const now = performance.now();
    hasRecovered ||= failedAt.length >= MOST_FAILURES || now - (failedAt[0] ?? now) > OUTAGE_MS;
    if (!hasRecovered) failedAt.push(now);
    return !hasRecovered;
  }

  return {
    calls,
    answer(body, request, remembered) {
      requests++;
      for (const text of [...remembered, ...request.slots.map((slot) => slot.text)]) shown.add(text);
      readResults(request);
      const { tools, answers, key } = questionIn(body, request, say, delegations);
      for (const tool of tools) offered.set(tool.name, tool);
      if (fails && (tools.length > 0 || !isUninvited) && staysDown()) return fails === 'nothing' ? {} : fails;

      const [round] = rounds;
      if (round && tools.some(({ name }) => isUninvited || name === round[0]?.tool)) {
        const answer = { calls: rounds.shift() };
        scripted.add(answer);
        return answer;
      }
      if (answers.length > 1) forks[key] = answers.length;
      // A router that is asked again after its sub-agent has answered must be able to finish.
      const chosen = taken.has(key) ? 0 : (choices[key] ?? 0);
      taken.add(key);
      return answers[chosen] ?? {};
    },
    sent(answer, ids) {
      for (const [index, { tool, args }] of (scripted.has(answer) ? (answer.calls ?? []) : []).entries()) {
        const call = { tool, args };
        calls.push(call);
        awaited.set(ids[index] ?? '', call);
      }
    },
    context: () => ({
      type: 'context',
      shown: [...shown],
      instructions: '',
      scene: { offered: [...offered.values()], forks, hasFailed: failedAt.length > 0 && !hasRecovered },
      requests,
      inputTokens: 0,
      outputTokens: 0,
    }),
  };
}
