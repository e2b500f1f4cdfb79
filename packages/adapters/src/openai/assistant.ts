import { setMaxListeners } from 'node:events';
import type { Agent, AgentContext, AgentDescription } from '@gauntlet/target-sdk';
import type OpenAI from 'openai';
import { answerCall, DEFAULT_MAX_STEPS, type Handlers, stopAtCap } from './handlers.js';
import { describeHosted, mergeDescriptions } from './hosted.js';
import { replyOf } from './reply.js';
import { recordSteps, textsOfRun } from './run-records.js';
import { createThreads } from './threads.js';

type Run = OpenAI.Beta.Threads.Run;

const POLL_INTERVAL_MS = 250;

export interface OpenAIAssistantOptions {
  client: OpenAI;
  assistantId: string;
  handlers?: Handlers;
  /** The most times that the model is asked, for one message. */
  maxSteps?: number;
}

function describeTool(tool: OpenAI.Beta.AssistantTool): AgentDescription {
  if (tool.type !== 'function') return describeHosted(tool);
  const { name, description, parameters } = tool.function;
  return { tools: [{ name, description: description ?? undefined, parameters: parameters ?? undefined }] };
}

/** Answers a run's calls until it reaches a terminal status. */
async function driveRun({ id, thread_id }: Run, options: OpenAIAssistantOptions, context: AgentContext): Promise<Run> {
  const { client, handlers = {}, maxSteps = DEFAULT_MAX_STEPS } = options;
  const { runs } = client.beta.threads;
  const { signal } = context;
  const knownCalls = new Set<string>();
  for (let step = 1; ; step++) {
    const run = await runs.poll(id, { thread_id }, { signal, pollIntervalMs: POLL_INTERVAL_MS });
    const calls = run.status === 'requires_action' ? (run.required_action?.submit_tool_outputs.tool_calls ?? []) : [];
    for (const call of calls) knownCalls.add(call.id);
    // Hosted calls come first, since a rule may require one before a function.
    await recordSteps(client, run, knownCalls, context);
    if (run.status !== 'requires_action') return run;
    const functions = calls.map((call) => call.function);
    if (step >= maxSteps) stopAtCap(functions, maxSteps, context);
    const tool_outputs = await Promise.all(
      calls.map(async (call) => ({
        tool_call_id: call.id,
        output: await answerCall(call.function, handlers, context),
      })),
    );
    await runs.submitToolOutputs(id, { thread_id, tool_outputs }, { signal });
  }
}

async function runToEnd(threadId: string, options: OpenAIAssistantOptions, context: AgentContext): Promise<Run> {
  const { runs } = options.client.beta.threads;
  const { signal } = context;
  signal.throwIfAborted();
  // Without the signal: a run whose id never arrived could not be cancelled.
  const run = await runs.create(threadId, { assistant_id: options.assistantId });
  // It may have ended meanwhile, and the error that led here is the one to report.
  const cancel = (): Promise<unknown> => runs.cancel(run.id, { thread_id: threadId }).catch(() => {});
  const cancelledOnAbort = !signal.aborted;
  signal.addEventListener('abort', cancel);
  try {
    return await driveRun(run, options, context);
  } catch (error) {
    if (!(signal.aborted && cancelledOnAbort)) await cancel();
    throw error;
  } finally {
    signal.removeEventListener('abort', cancel);
  }
}

const SHUT_DOWN =
  'OpenAI has shut down the Assistants API (HTTP 404). Use fromOpenAIResponses from gauntlet/adapters/openai. On a compatible server, check baseURL and assistantId.';

/** Only the client's own 404 is meant: a handler's error goes to the model, and never gets here. */
function explainNotFound(error: unknown): never {
  if (!(error instanceof Error && 'status' in error && error.status === 404)) throw error;
  throw new Error(`${SHUT_DOWN} The server said: ${error.message}`, { cause: error });
}

/** An agent on a server that is compatible with the Assistants API. OpenAI's own has given way to Responses. */
export function fromOpenAIAssistant(options: OpenAIAssistantOptions): Agent {
  const { client, assistantId } = options;
  if (!client?.beta?.threads || !assistantId)
    throw new TypeError('fromOpenAIAssistant needs { client, assistantId }, and a client with the Assistants API.');
  const withThread = createThreads(client);

  return {
    seesAllCalls: true,
    async describe() {
      const { tools } = await client.beta.assistants.retrieve(assistantId).catch(explainNotFound);
      return mergeDescriptions(tools.map(describeTool));
    },

    invoke(message, context) {
      const { signal } = context;
      // The client leaves a listener on the signal for each request.
      setMaxListeners(0, signal);
      return withThread(context, async (threadId) => {
        await client.beta.threads.messages.create(threadId, { role: 'user', content: message }, { signal });
        const run = await runToEnd(threadId, options, context);
        if (run.status !== 'completed' && run.status !== 'incomplete')
          throw new Error(`The run ended as ${run.status}${run.last_error ? `: ${run.last_error.message}` : '.'}`, {
            cause: run.last_error,
          });
        return replyOf(await textsOfRun(client, run, signal), run.incomplete_details?.reason);
      }).catch(explainNotFound);
    },
  };
}
