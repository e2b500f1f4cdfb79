import { generateText, type ModelMessage, type ToolLoopAgent, type ToolSet } from 'ai';
import { type Speaker, withUser } from '../speaker.js';
import type { Step } from './steps.js';

/** What `generateText` or `streamText` gives. */
export interface Generation {
  steps: Step[] | PromiseLike<Step[]>;
  fullStream?: AsyncIterable<{ type: string; error?: unknown; text?: string }>;
}

/** To be spread into the settings of `generateText` or `streamText`. */
export interface AiSdkTurn<Tools extends ToolSet = ToolSet> {
  messages: ModelMessage[];
  tools: Tools;
  abortSignal: AbortSignal;
}

export type AiSdkFunction<Tools extends ToolSet> = (
  turn: AiSdkTurn<Tools>,
  speaker: Speaker,
) => Generation | PromiseLike<Generation>;

export type AiSdkSettings<Tools extends ToolSet> = Omit<Parameters<typeof generateText<Tools>>[0], 'prompt'>;

export type AiSdkAgent = Pick<ToolLoopAgent, 'version'> & { tools: ToolSet; generate(call: never): unknown };

/** Takes one turn, with whatever tools it uses passed through `guard`. */
export type Generate = (
  turn: Omit<AiSdkTurn, 'tools'>,
  guard: (tools?: ToolSet) => ToolSet,
  speaker: Speaker,
) => Generation | PromiseLike<Generation>;

export function settingsGenerator(settings: AiSdkSettings<ToolSet>): Generate {
  if (!settings?.model)
    throw new TypeError('fromAiSdk takes the settings of generateText, with a model, a ToolLoopAgent or a function.');
  if ('prompt' in settings)
    throw new TypeError('fromAiSdk supplies the prompt. Put standing instructions in `system`.');
  return ({ messages, abortSignal }, guard, { user }) =>
    generateText({
      ...settings,
      tools: guard(settings.tools),
      experimental_context: withUser(settings.experimental_context, user),
      messages: [...(settings.messages ?? []), ...messages],
      abortSignal: settings.abortSignal ? AbortSignal.any([settings.abortSignal, abortSignal]) : abortSignal,
    });
}

type Prepared = { tools?: ToolSet; experimental_context?: unknown };

export function agentGenerator(agent: AiSdkAgent, options: unknown): Generate {
  // An agent has no public way to run with other tools. Without this field it is refused, not run unguarded.
  const { settings } = agent as { settings?: { prepareCall?(call: Prepared): Prepared | PromiseLike<Prepared> } };
  if (!settings)
    throw new TypeError(
      "fromAiSdk cannot reach this agent's tools. Give it a function: fromAiSdk((turn) => generateText({ model, ...turn }), { tools }).",
    );
  return (turn, guard, speaker) => {
    async function prepareCall(given: Prepared): Promise<Prepared> {
      const call = { ...given, experimental_context: withUser(given.experimental_context, speaker.user) };
      const prepared = (await settings?.prepareCall?.(call)) ?? call;
      return { ...prepared, tools: guard(prepared.tools) };
    }
    const copy = Object.create(agent, { settings: { value: { ...settings, prepareCall } } });
    return copy.generate({ ...turn, options: typeof options === 'function' ? options(speaker) : options });
  };
}
