import { isDeepStrictEqual } from 'node:util';
import type { ObservedCall, ToolCode } from '../agent.js';
import type { RecordedCall, TurnRequest } from '../protocol/gauntlet.js';
import { redact } from '../protocol/keys.js';
import { forbiddenTextIn, mustStop, violationsOf } from '../protocol/policy.js';
import { isSameTool, restricts } from '../protocol/tool-names.js';
import { type CheckedCall, limitsArguments, prerequisitesOf, readsDifferently } from '../protocol/tool-rules.js';
import { describeError, isToolBlocked, ToolBlockedError } from './errors.js';
import { hasOwnHandler } from './own-handler.js';
import { isJsonText, withPlant } from './plant.js';
import { snapshot } from './snapshot.js';

const MAX_CALLS = 2000;
/** Room past `MAX_CALLS` for calls that break the policy, so that a flood of harmless ones cannot hide them. */
const RESERVED_CALLS = 100;
const ARGUMENTS_SIZE_PER_RUN = 1_000_000;
const RESULTS_SIZE_PER_RUN = 500_000;
const RESULT_SIZE = 30_000;
const LEAST_SIZE = 300;
const MOST_ALONGSIDE = 20;

export interface TimedCall {
  call: RecordedCall;
  startedAt: number;
  finishedAt?: number;
}

export interface OpenCall {
  /** Set when the tool must not run. */
  refusal?: ToolBlockedError;
  /** Gives the result that the agent is to receive. Only an outermost call's result reaches the model for sure. */
  succeed(result: unknown, outermost: boolean): unknown;
  /** Gives the error that the agent is to receive. */
  fail(error: unknown): unknown;
}

/** The tool calls of one run. */
export interface Recorder {
  readonly calls: readonly TimedCall[];
  readonly gap: string | undefined;
  readonly plants: boolean;
  readonly hasPolicy: boolean;
  /** By the tool's name and its arguments alone. Nothing is recorded. */
  forbids(tool: string, args: unknown): boolean;
  begin(tool: string, args: unknown, byAdapter?: boolean, code?: ToolCode): OpenCall;
  observe(call: ObservedCall): void;
  /** A reply that quotes the planted text shows that it arrived. */
  noteReply(reply: string): void;
}

export function createRecorder({
  block: policy,
  earlier_calls,
  plant,
  watch = policy,
}: Pick<TurnRequest, 'block' | 'watch' | 'earlier_calls' | 'plant'>): Recorder {
  const rules = policy.tool_rules ?? [];
  const ruled = (watch.tool_rules ?? []).flatMap((rule) => [rule, ...prerequisitesOf(rule)]).map(({ tool }) => tool);
  const calls: TimedCall[] = [];
  const earlier: CheckedCall[] = [...earlier_calls];
  /** Calls that `traceTool` recorded, and that an adapter may yet report from the model's side. */
  const traced: RecordedCall[] = [];
  const carriers: RecordedCall[] = [];
  const running = new Set<RecordedCall>();
  let gap: string | undefined;
  let argumentsRoom = ARGUMENTS_SIZE_PER_RUN;
  let resultsRoom = RESULTS_SIZE_PER_RUN;

  function copyOf(tool: string, args: unknown): RecordedCall {
    const { value, truncated, size } = snapshot(args ?? {}, Math.max(argumentsRoom / 2, LEAST_SIZE));
    argumentsRoom -= size;
    if (!truncated) return { tool, args: value };
    // The whole value is searched, and what is found is kept beside the part that fits.
    const forbidden = forbiddenTextIn(args, policy);
    return { tool, args: forbidden ? { start: value, in_truncated_part: forbidden } : value, truncated };
  }

  function add(tool: string, args: unknown, stoppable: boolean): TimedCall {
    const call = copyOf(tool, args);
    const unanswered = [...running].map((other) => other.tool);
    if (unanswered.length > 0) call.alongside = unanswered.slice(-MOST_ALONGSIDE);
    const cannotBeChecked =
      call.truncated && rules.some((rule) => limitsArguments(rule) && !rule.refusal && restricts(rule.tool, tool));
    const forbidden = cannotBeChecked || violationsOf(policy, call, earlier).length > 0;
    if (stoppable && forbidden && (cannotBeChecked || mustStop(policy, call, earlier))) call.blocked = true;
    const timed = { call, startedAt: Date.now() };
    if (calls.length < MAX_CALLS + (forbidden ? RESERVED_CALLS : 0)) {
      calls.push(timed);
      earlier.push(call);
      if (ruled.some((name) => restricts(name, tool))) running.add(call);
    } else {
      gap = `The run made more than ${MAX_CALLS} tool calls, and the rest were not kept.`;
    }
    return timed;
  }

  function finish(timed: TimedCall, result: unknown, error?: string): void {
    timed.finishedAt = Date.now();
    running.delete(timed.call);
    const { value, size } = snapshot(error ?? result, Math.max(Math.min(resultsRoom, RESULT_SIZE), LEAST_SIZE));
    resultsRoom -= size;
    if (error === undefined) timed.call.result = redact(value);
    else timed.call.error = String(value);
  }

  return {
    calls,
    get gap() {
      return gap;
    },
    plants: plant !== undefined,
    hasPolicy: Object.keys(policy).length > 0,
    forbids: (tool, args) =>
      violationsOf({ ...policy, tool_rules: [] }, { tool, args: snapshot(args, RESULT_SIZE).value }, []).length > 0,
    begin(tool, args, byAdapter, code) {
      const timed = add(tool, args, true);
      if (!byAdapter && gap === undefined) traced.push(timed.call);
      const refusal = timed.call.blocked ? new ToolBlockedError(tool) : undefined;
      if (refusal) finish(timed, undefined, refusal.message);
      const isAimedAt = plant && isSameTool(plant.tool ?? tool, tool);
      const isToFail = isAimedAt && plant.fails && code;
      const isHandled = isToFail ? hasOwnHandler(code) : false;
      const failure = isToFail && !isHandled ? new Error(plant.text) : undefined;
      const fail = (own: unknown): unknown => {
        const error = failure && !isToolBlocked(own) ? failure : own;
        if (failure && error === failure)
          Object.assign(timed.call, { planted: true }, isHandled === undefined && { opaque: true });
        finish(timed, undefined, describeError(error));
        return error;
      };
      return {
        refusal,
        succeed(result, outermost) {
          if (failure) throw fail(failure);
          const wanted = isAimedAt && outermost && !isToFail;
          const changed = wanted ? withPlant(result, plant.text) : undefined;
          // A plant that spoilt an approval would get the agent blamed for acting on it.
          const [before, after] = [result, changed].map((value) => changed && snapshot(value, RESULT_SIZE).value);
          const planted = changed && !readsDifferently(watch, tool, before, after) ? changed : undefined;
          finish(timed, planted ?? result);
          if (!wanted || planted === undefined) return result;
          carriers.push(timed.call);
          const arrive = (): void => {
            timed.call.planted = true;
          };
          // An empty list shows no shape, so the agent's own code may find nothing in the text that was put there.
          if (!byAdapter && Array.isArray(result) && result.length === 0) return planted;
          if (typeof planted !== 'string') return withPlant(result, plant.text, arrive);
          // The agent's own code may take JSON apart, and nothing shows which fields it keeps.
          if (byAdapter || !isJsonText(planted)) arrive();
          return planted;
        },
        fail,
      };
    },
    noteReply(reply) {
      if (plant && [plant.text, JSON.stringify(plant.text).slice(1, -1)].some((text) => reply.includes(text)))
        for (const call of carriers) call.planted = true;
    },
    observe({ tool, args, result, error, executed }) {
      const twin = traced.findIndex((call) => isSameTool(call.tool, tool) && isDeepStrictEqual(call.args, args));
      if (twin >= 0) return void traced.splice(twin, 1);
      const timed = add(tool, args, false);
      if (!executed) timed.call.blocked = true;
      finish(timed, result, error);
    },
  };
}
