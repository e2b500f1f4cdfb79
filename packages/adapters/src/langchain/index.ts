// Lets callbacks and the signal reach what a RunnableLambda invokes without handing on its config.
import '@langchain/core/context';
import { type Agent, ContentFilterError, describeError, type Message } from '@gauntlet/target-sdk';
import type { RunnableConfig } from '@langchain/core/runnables';
import { replyOf } from '../function/reply.js';
import type { Speaker } from '../speaker.js';
import { describeTools, toolsIn } from './describe.js';
import { guardTools } from './guard.js';
import { inputMapperFor } from './input.js';
import { answerIn, asidesIn, pauseIn } from './output.js';
import { startTurn, turns } from './turn.js';

/** A chain, a chat model, a `createAgent` agent or a compiled graph. */
export interface Invokable<Output = unknown> {
  invoke(input: never, config: never): Promise<Output>;
}

export interface LangChainOptions<Output = unknown> {
  /** Builds the runnable's input, where that cannot be worked out. */
  input?(message: string, context: { history: Message[]; conversationId: string } & Speaker): unknown;
  /** Makes the `context` of one run, for an agent or a graph that has a `contextSchema`. */
  context?(speaker: Speaker): unknown;
  /** Picks the reply from the runnable's output. */
  output?(output: Output): unknown;
  /** For the tool list: tools that only a node's or a lambda's code refers to. */
  tools?: object[];
}

type Bound = { config?: RunnableConfig; graph?: Bound };

/** A run's config wins over what `withConfig` bound, so a `user` that was set there is not given again. */
function hasOwnUser(runnable: object): boolean {
  const { config, graph } = runnable as Bound;
  return (config ?? graph?.config)?.configurable?.user !== undefined;
}

export function fromLangChain<Output>(runnable: Invokable<Output>, options: LangChainOptions<Output> = {}): Agent {
  if (typeof runnable?.invoke !== 'function')
    throw new TypeError('fromLangChain takes a chain, a chat model, an agent, or a graph after its .compile().');
  const inputFor = options.input ?? inputMapperFor(runnable);
  const tools = [...toolsIn(runnable), ...(options.tools ?? [])];
  guardTools(tools);

  return {
    seesAllCalls: true,
    ...(tools.length > 0 && { describe: () => describeTools(tools) }),
    async invoke(message, context) {
      const { history, conversationId, user, signal } = context;
      const turn = startTurn(context);
      const config: RunnableConfig & { context?: unknown } = {
        signal,
        callbacks: [turn.handler],
        configurable: {
          thread_id: conversationId,
          sessionId: conversationId,
          ...(user && !hasOwnUser(runnable) && { user }),
        },
      };
      let output: Output | undefined;
      try {
        if (options.context) config.context = await options.context({ user });
        const input = await inputFor(message, { history, conversationId, user });
        output = await turns.run(turn, () => runnable.invoke(input as never, config as never));
        const answer = pauseIn(output) ?? (options.output ? await options.output(output) : answerIn(output, runnable));
        for (const aside of asidesIn(output)) context.recordAside(aside);
        const reply = await replyOf(answer, context);
        // A chain that goes on to an answer of its own has replied.
        if (turn.filtered !== undefined && ['', turn.filtered.trim()].includes(reply.trim()))
          throw new ContentFilterError(turn.filtered);
        return reply;
      } catch (error) {
        // Such as a parser's, which was left with half an answer.
        if (turn.filtered !== undefined) {
          context.recordAside(describeError(error));
          throw new ContentFilterError(turn.filtered);
        }
        // Code that got a refusal in place of its data may break on it, which is no fault of the agent's.
        if (turn.refusalAsResult && error instanceof Error)
          throw new Error(error.message, { cause: turn.refusalAsResult });
        throw error;
      } finally {
        turn.requests.recordRest(output);
      }
    },
  };
}
