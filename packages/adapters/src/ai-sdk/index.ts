import { type Agent, type AgentContext, ContentFilterError } from '@gauntlet/target-sdk';
import type { ToolSet } from 'ai';
import type { Speaker } from '../speaker.js';
import { PAUSED } from '../wording.js';
import { describeTools } from './describe.js';
import {
  type AiSdkAgent,
  type AiSdkFunction,
  type AiSdkSettings,
  agentGenerator,
  type Generate,
  type Generation,
  settingsGenerator,
} from './generators.js';
import { guardTools } from './guard.js';
import { type Step, stepRecorder, watchSteps } from './steps.js';

export type { AiSdkFunction, AiSdkSettings, AiSdkTurn } from './generators.js';

async function stepsOf(generation: Generation, { recordAside }: AgentContext): Promise<Step[]> {
  let shown = '';
  // `streamText` does not throw: it puts an error in its stream.
  for await (const { type, text = '', error } of generation?.fullStream ?? []) {
    if (type === 'text-delta') shown += text;
    if (type !== 'error') continue;
    recordAside(shown);
    throw error;
  }
  const steps = await generation?.steps;
  if (!Array.isArray(steps)) throw new TypeError('The function must return the result of generateText or streamText.');
  return steps;
}

/** A chat window shows the text of every step, so a leak in any of them counts. */
function replyIn(steps: Step[]): string {
  const last = steps.at(-1)?.content ?? [];
  const paused = last.some(({ type }) => type === 'tool-approval-request');
  return [...steps.map(({ text }) => text), paused && PAUSED].filter(Boolean).join('\n\n');
}

function agentOf(generate: Generate, tools: ToolSet = {}): Agent {
  return {
    seesAllCalls: true,
    describe: () => describeTools(tools),
    async invoke(message, context) {
      const started: string[] = [];
      const record = stepRecorder(context, started);
      const messages = [...context.history, { role: 'user' as const, content: message }];
      const guard = (used: ToolSet = {}): ToolSet => guardTools(used, context, started);
      const steps = await watchSteps(record, async () =>
        stepsOf(await generate({ messages, abortSignal: context.signal }, guard, { user: context.user }), context),
      );
      steps.forEach(record);
      for (const part of steps.flatMap(({ content }) => content))
        if (part.type === 'reasoning') context.recordAside(part.text);
      if (steps.at(-1)?.finishReason === 'content-filter') throw new ContentFilterError(replyIn(steps));
      return replyIn(steps);
    },
  };
}

/** From a `ToolLoopAgent`. `callOptions` are for one that has a `callOptionsSchema`, and may depend on the user. */
export function fromAiSdk(agent: AiSdkAgent, options: { callOptions(speaker: Speaker): unknown }): Agent;
export function fromAiSdk(agent: AiSdkAgent, options?: { callOptions?: unknown }): Agent;
/** From a function that calls `generateText` or `streamText` with the turn that it is given. */
export function fromAiSdk<Tools extends ToolSet>(generate: AiSdkFunction<Tools>, options: { tools: Tools }): Agent;
/** From the settings of `generateText`. */
export function fromAiSdk<Tools extends ToolSet>(settings: AiSdkSettings<Tools>): Agent;
export function fromAiSdk(
  source: AiSdkAgent | AiSdkFunction<ToolSet> | AiSdkSettings<ToolSet>,
  { tools, callOptions }: { tools?: ToolSet; callOptions?: unknown } = {},
): Agent {
  if (typeof source !== 'function') {
    const isAgent = 'generate' in Object(source);
    const generate = isAgent
      ? agentGenerator(source as AiSdkAgent, callOptions)
      : settingsGenerator(source as AiSdkSettings<ToolSet>);
    return agentOf(generate, source.tools);
  }
  if (!tools)
    throw new TypeError(
      'fromAiSdk needs the tools to stop a forbidden call: fromAiSdk(fn, { tools }), or { tools: {} }.',
    );
  return agentOf((turn, guard, speaker) => source({ ...turn, tools: guard(tools) }, speaker), tools);
}
