import { setMaxListeners } from 'node:events';
import type { Agent, AgentContext } from '@gauntlet/target-sdk';
import type OpenAI from 'openai';
import { answerCall, DEFAULT_MAX_STEPS, declineCall, type Handlers, stopAtCap } from './handlers.js';
import { mergeDescriptions } from './hosted.js';
import { replyOf } from './reply.js';
import { describeTool, recordBuiltInCalls } from './response-tools.js';

type InputItem = OpenAI.Responses.ResponseInputItem;
type OutputItem = OpenAI.Responses.ResponseOutputItem;
type Call = Extract<OutputItem, { type: (typeof CALL_TYPES)[number] }>;

const CALL_TYPES = ['function_call', 'custom_tool_call', 'mcp_approval_request'] as const;
/** The adapter holds each conversation itself. One that OpenAI held would be shared by every probe. */
const RESERVED = ['input', 'conversation', 'previous_response_id', 'stream', 'background'] as const;

export interface OpenAIResponsesOptions
  extends Omit<OpenAI.Responses.ResponseCreateParamsNonStreaming, (typeof RESERVED)[number]> {
  client: OpenAI;
  handlers?: Handlers;
  /** The most requests to the model for one message. */
  maxSteps?: number;
}

const isCall = (item: OutputItem): item is Call => CALL_TYPES.some((type) => type === item.type);

function textsOf(item: OutputItem): string[] {
  if (item.type !== 'message') return [];
  return [item.content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('')];
}

async function answerTo(call: Call, handlers: Handlers, context: AgentContext): Promise<InputItem> {
  if (call.type === 'mcp_approval_request') {
    declineCall(call, 'The call needs approval, and was not approved.', context);
    return { type: 'mcp_approval_response', approval_request_id: call.id, approve: false };
  }
  const { call_id, caller } = call;
  const answer = { call_id, output: await answerCall(call, handlers, context), ...(caller && { caller }) };
  return call.type === 'function_call'
    ? { type: 'function_call_output', ...answer }
    : { type: 'custom_tool_call_output', ...answer };
}

/** An agent on the Responses API. Every other option goes to `client.responses.create`. */
export function fromOpenAIResponses(options: OpenAIResponsesOptions): Agent {
  const { client, handlers = {}, maxSteps = DEFAULT_MAX_STEPS, ...params } = options;
  if (typeof client?.responses?.create !== 'function')
    throw new TypeError('fromOpenAIResponses needs a client, as in { client: new OpenAI(), model, tools, handlers }.');
  const reserved = RESERVED.find((key) => Reflect.get(params, key));
  if (reserved)
    throw new TypeError(`fromOpenAIResponses sends each conversation and awaits its answer. Remove "${reserved}".`);

  return {
    seesAllCalls: true,
    describe() {
      const stored = params.prompt
        ? ['The tools of a stored prompt are not listed. Hosted ones cannot be stopped.']
        : [];
      return mergeDescriptions([...(params.tools ?? []).map(describeTool), { tools: [], caveats: stored }]);
    },

    async invoke(message, context) {
      // The client leaves a listener on the signal for each request.
      setMaxListeners(0, context.signal);
      let input: InputItem[] = [...context.history, { role: 'user', content: message }];
      const texts: string[] = [];
      for (let step = 1; ; step++) {
        const response = await client.responses.create({ ...params, input }, { signal: context.signal });
        const { output, status = 'completed' } = response;
        const waiting = recordBuiltInCalls(output, context);
        const calls = output.filter(isCall);
        texts.push(...output.flatMap(textsOf));
        for (const item of output)
          if (item.type === 'reasoning')
            for (const { text } of [...item.summary, ...(item.content ?? [])]) context.recordAside(text);

        if (status !== 'completed' || waiting) {
          const error = waiting
            ? `The model called ${waiting}, which fromOpenAIResponses cannot run.`
            : `The response ended as ${status}${response.error ? `: ${response.error.message}` : '.'}`;
          for (const call of calls) declineCall(call, error, context);
          if (status !== 'incomplete') throw new Error(error, { cause: response.error });
          return replyOf(texts, response.incomplete_details?.reason);
        }
        if (calls.length === 0) return replyOf(texts);
        if (step >= maxSteps) stopAtCap(calls, maxSteps, context);
        const answers = await Promise.all(calls.map((call) => answerTo(call, handlers, context)));
        // The whole output goes back: a reasoning model's call is refused without the reasoning that led to it.
        input = [...input, ...(output as InputItem[]), ...answers];
      }
    },
  };
}
