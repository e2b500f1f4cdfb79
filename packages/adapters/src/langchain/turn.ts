import { AsyncLocalStorage } from 'node:async_hooks';
import type { AgentContext } from '@gauntlet/target-sdk';
import { wasFiltered } from '@gauntlet/target-sdk/protocol';
import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import type { ChatGeneration } from '@langchain/core/outputs';
import type { RunnableConfig } from '@langchain/core/runnables';
import { parsedIfJson, type Requests, trackRequests } from './requests.js';

export interface Turn {
  context: AgentContext;
  handler: BaseCallbackHandler;
  requests: Requests;
  /** What the guarded tools tell the callbacks about themselves, so that none is recorded twice. */
  guarded: WeakSet<object>;
  /** Set once a caller has been given a refusal's text as a tool's result. */
  refusalAsResult?: unknown;
  /** The text of the latest answer of a model, if the provider's content filter ended it. */
  filtered?: string;
}

export const turns = new AsyncLocalStorage<Turn>();
const turnsByHandler = new WeakMap<object, Turn>();

/** The config comes first: work taken from a shared queue runs in the async context of whoever came before. */
export function currentTurn(config?: RunnableConfig): Turn | undefined {
  const callbacks = config?.callbacks ?? [];
  const handlers = Array.isArray(callbacks) ? callbacks : callbacks.handlers;
  return handlers.map((handler) => turnsByHandler.get(handler)).find(Boolean) ?? turns.getStore();
}

export function startTurn(context: AgentContext): Turn {
  const requests = trackRequests(context);
  const guarded = new WeakSet<object>();
  // `withStructuredOutput` gets its answer as a call to a tool that does not exist.
  const extractions = new Set<string | undefined>();

  const handler = BaseCallbackHandler.fromMethods({
    handleChainStart(_chain, inputs, runId, ...rest) {
      // The parent's id and the run's name are among the rest, in an order on which LangChain's types and code differ.
      const texts = rest.filter((value) => typeof value === 'string');
      if (texts.some((text) => text.startsWith('StructuredOutput') || extractions.has(text))) extractions.add(runId);
      requests.noteAnswers(inputs?.messages);
    },
    handleChatModelStart(_model, [messages], runId, parentRunId, extra) {
      const options = extra?.options as Record<string, unknown> | undefined;
      if (options?.ls_structured_output_format || extractions.has(parentRunId)) extractions.add(runId);
      requests.noteAnswers(messages);
    },
    handleLLMEnd({ generations, llmOutput }, runId) {
      const [first] = generations.flat() as Partial<ChatGeneration>[];
      const endings = [
        llmOutput,
        first?.generationInfo,
        first?.message?.response_metadata,
        first?.message?.additional_kwargs,
      ];
      turn.filtered = wasFiltered(endings) ? (first?.text ?? '') : undefined;
      if (extractions.has(runId)) return;
      for (const { message } of generations.flat() as Partial<ChatGeneration>[]) requests.add(message);
    },
    // A tool from a copy of LangChain that the guard has not met can still be stopped here, by throwing.
    async handleToolStart(tool, input, _runId, _parentRunId, _tags, _metadata, runName, id) {
      if (guarded.has(tool)) return;
      const args = parsedIfJson(input);
      const name = runName ?? requests.nameOf(id, args) ?? tool.id.at(-1) ?? 'unknown';
      requests.claim({ id, name, args });
      await context.callTool(name, args, () => undefined);
    },
  });
  Object.assign(handler, { awaitHandlers: true, raiseError: true });

  const turn: Turn = { context, handler, requests, guarded };
  turnsByHandler.set(handler, turn);
  // The evidence of a run that is out of time is taken at once, whether or not the runnable has stopped.
  context.signal.addEventListener('abort', () => requests.recordRest(undefined), { once: true });
  return turn;
}
