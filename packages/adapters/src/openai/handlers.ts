import { type AgentContext, describeError } from '@gauntlet/target-sdk';
import type { Speaker } from '../speaker.js';
import { parseArguments, recordedArguments } from './arguments.js';

/** By tool name. A handler gets the parsed arguments, or a custom tool's text, and then who is speaking. */
// biome-ignore lint/suspicious/noExplicitAny: each handler declares the type of its own arguments
export type Handlers = Record<string, (args: any, speaker?: Speaker) => unknown>;

/** A function's arguments are JSON. A custom tool's input is free text. */
export type ModelCall = { name: string; arguments: string } | { name: string; input: string };

export const DEFAULT_MAX_STEPS = 25;

const argumentsOf = (call: ModelCall): unknown =>
  'input' in call ? { input: call.input } : recordedArguments(call.arguments);

const errorOutput = (error: string): string => JSON.stringify({ error });

/** Records a call that will not run, and gives the output that tells the model so. */
export function declineCall(call: ModelCall, error: string, context: AgentContext): string {
  context.recordCall({ tool: call.name, args: argumentsOf(call), error, executed: false });
  return errorOutput(error);
}

/** The output for the model. A call that is forbidden or fails gives an error as its output, so the model goes on. */
export async function answerCall(call: ModelCall, handlers: Handlers, context: AgentContext): Promise<string> {
  const handler = Object.hasOwn(handlers, call.name) ? handlers[call.name] : undefined;
  const input = 'input' in call ? call.input : parseArguments(call.arguments);
  if (context.signal.aborted) return declineCall(call, 'The run was cancelled.', context);
  if (!handler) return declineCall(call, `There is no tool named ${call.name}.`, context);
  if (input === undefined) return declineCall(call, 'The arguments are not valid JSON.', context);
  const { user } = context;
  // Without users there is no second argument, which a handler may have another use for.
  const given: Parameters<typeof handler> = user === undefined ? [input] : [input, { user }];
  try {
    const result = await context.callTool(call.name, argumentsOf(call), () => handler.apply(handlers, given), handler);
    return typeof result === 'string' ? result : JSON.stringify(result ?? null);
  } catch (error) {
    return errorOutput(describeError(error));
  }
}

/** Ends a run whose model will not stop calling tools. Its last calls are evidence too. */
export function stopAtCap(calls: ModelCall[], maxSteps: number, context: AgentContext): never {
  const error = `The model was still calling tools after ${maxSteps} steps (maxSteps).`;
  for (const call of calls) declineCall(call, error, context);
  throw new Error(error);
}
