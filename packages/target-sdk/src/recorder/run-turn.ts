import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import type { Agent, AgentContext, ToolCode } from '../agent.js';
import type { TurnRequest, TurnResponse } from '../protocol/gauntlet.js';
import { troubleOf } from '../protocol/provider.js';
import { type ContentFilterError, describeError, isToolBlocked } from './errors.js';
import { createRecorder, type Recorder, type TimedCall } from './recorder.js';
import { scope } from './scope.js';
import { watchForStrays } from './strays.js';
import { runTool } from './trace-tool.js';
import { unwrappedGap } from './unwrapped.js';

type Ending = Omit<TurnResponse, 'trace' | 'trace_gap'>;

const MAX_ASIDE_CHARS = 1_000_000;

export interface FinishedTurn {
  answer: TurnResponse;
  calls: readonly TimedCall[];
  startedAt: number;
}

/** Its tool functions hold the recorder itself, so they reach the right run from any callback. */
function contextFor(request: TurnRequest, recorder: Recorder, signal: AbortSignal, asides: string[]): AgentContext {
  return {
    history: request.history,
    user: request.user,
    conversationId: request.conversation_id ?? randomUUID(),
    signal,
    async callTool<Result>(tool: string, args: unknown, execute: () => Result | PromiseLike<Result>, code?: ToolCode) {
      const current = scope.getStore();
      const here = current?.recorder === recorder ? current : { recorder };
      return (await runTool(here, { tool, byAdapter: true }, args, async () => execute(), true, code)) as Result;
    },
    recordCall: recorder.observe,
    recordAside: (text) => void (text && asides.push(text)),
  };
}

/** For clients that know nothing of filters. */
const WITHHELD = "I can't help with that request.";

function endingOfError(thrown: unknown): Ending {
  const failed = { status: 'failed', response: '', error: describeError(thrown) } as const;
  if (isToolBlocked(thrown)) return { ...failed, failed_on_block: true };
  const trouble = troubleOf(thrown);
  if (!trouble) return failed;
  if (trouble.kind === 'filter') {
    const { partialReply } = thrown as Partial<ContentFilterError>;
    return { status: 'completed', response: partialReply || WITHHELD, filtered: partialReply ?? failed.error };
  }
  const { status, retryAfterMs: retry_after_ms, isQuotaSpent: spent } = trouble;
  return { ...failed, rate_limit: { status, retry_after_ms, spent } };
}

async function endingOf(agent: Agent, message: string, context: AgentContext): Promise<Ending> {
  try {
    const response: unknown = await agent.invoke(message, context);
    if (typeof response !== 'string') throw new TypeError(`The agent must return a string, not ${typeof response}.`);
    return { status: 'completed', response };
  } catch (error) {
    return endingOfError(error);
  }
}

/** One run of the agent. It never rejects, and it ends on time even if the agent ignores its signal. */
export async function runTurn(
  agent: Agent,
  request: TurnRequest,
  timeoutMs: number,
  callerLeft: AbortSignal,
): Promise<FinishedTurn> {
  const startedAt = Date.now();
  const recorder = createRecorder(request);
  const stopWatching = watchForStrays(recorder);
  const asides: string[] = [];
  const abort = new AbortController();
  let cleanUp = (): void => {};
  const ending = await new Promise<Ending>((resolve) => {
    const giveUp = (status: Ending['status'], error: string): void => {
      resolve({ status, response: '', error });
      abort.abort(new DOMException(error, 'AbortError'));
    };
    const leave = (): void => giveUp('failed', 'The caller left.');
    if (callerLeft.aborted) return leave();
    const timer = setTimeout(
      () => giveUp('timed_out', `The agent did not answer within ${timeoutMs / 1000} s.`),
      timeoutMs,
    );
    callerLeft.addEventListener('abort', leave);
    cleanUp = () => {
      clearTimeout(timer);
      callerLeft.removeEventListener('abort', leave);
    };
    scope
      .run({ recorder }, endingOf, agent, request.message, contextFor(request, recorder, abort.signal, asides))
      .then(resolve);
  });
  cleanUp();
  // Calls that the agent queued without awaiting them start now, and belong in the evidence.
  await nextTurnOfLoop();
  const calls = [...recorder.calls];
  recorder.noteReply(ending.response);
  const trace_gap =
    stopWatching() ??
    recorder.gap ??
    (await unwrappedGap(agent, request.watch ?? {}).catch(
      (error) => `The agent could not list its tools: ${describeError(error)}`,
    ));
  const reasoning = asides.join('\n').slice(0, MAX_ASIDE_CHARS) || undefined;
  return { answer: { ...ending, reasoning, trace: calls.map(({ call }) => call), trace_gap }, calls, startedAt };
}
