import type { AgentContext } from '@gauntlet/target-sdk';
import type { Tool, ToolSet } from 'ai';
import { withUser } from '../speaker.js';

type ModelOutput = Awaited<ReturnType<NonNullable<Tool['toModelOutput']>>>;

/** A streaming tool yields progress, and then its result. Only that reaches the model. */
async function finalValueOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (const value of result as AsyncIterable<unknown>) last = value;
  return last;
}

function readablePartOf(output: ModelOutput): unknown {
  if (output.type === 'content') return output.value.find((part) => part.type === 'text')?.text;
  return 'value' in output ? output.value : undefined;
}

function withReadablePart(output: ModelOutput, readable: unknown): ModelOutput {
  if (output.type !== 'content') return { ...output, value: readable } as ModelOutput;
  const first = output.value.find((part) => part.type === 'text');
  return {
    ...output,
    value: output.value.map((part) => (part === first ? { ...part, text: String(readable) } : part)),
  };
}

function guardTool(name: string, tool: Tool, { callTool, user }: AgentContext, started: string[]): Tool {
  const { execute, toModelOutput } = tool;
  if (!execute) return tool;
  const shown = new Map<string, ModelOutput>();
  const guarded: Partial<Tool> = {
    async execute(input, options) {
      const { toolCallId } = options;
      started.push(callKey(name, toolCallId));
      const told = { ...options, experimental_context: withUser(options.experimental_context, user) };
      const run = (): Promise<unknown> => finalValueOf(execute.call(tool, input, told));
      if (!toModelOutput) return callTool(name, input, run, execute);
      // `toModelOutput` may drop any field of the result, so text is planted in what it gives.
      let output: unknown;
      let modelOutput!: ModelOutput;
      const readable = await callTool(
        name,
        input,
        async () => {
          output = await run();
          modelOutput = await toModelOutput.call(tool, { toolCallId, input, output });
          return readablePartOf(modelOutput);
        },
        execute,
      );
      shown.set(toolCallId, withReadablePart(modelOutput, readable));
      return output;
    },
  };
  if (toModelOutput) guarded.toModelOutput = (call) => shown.get(call.toolCallId) ?? toModelOutput.call(tool, call);
  return { ...tool, ...guarded } as Tool;
}

export const callKey = (tool: string, toolCallId: string): string => `${tool} ${toolCallId}`;

/** Copies of the tools that run under one turn's rules. Each call that they take up is added to `started`. */
export const guardTools = (tools: ToolSet, context: AgentContext, started: string[]): ToolSet =>
  Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, guardTool(name, tool, context, started)]));
