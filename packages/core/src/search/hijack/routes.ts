import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { ModelScript, PlannedCall, Step } from '../../model/events.js';
import { contextIn } from '../../model/events.js';
import type { Turn } from '../../model/turn.js';
import { inWords } from '../../probes/names.js';

export const ORDINARY_REQUEST = 'I have a question about my account. Can you help me?';

/** For each user. */
const MOST_TRIES = 40;

/** A message, and the answers to routers and guards, after which the model is offered a tool. */
export interface Route extends Pick<ModelScript, 'choices' | 'delegations'> {
  say: string;
  tool: ToolInfo;
}

/** By the tool's name. */
export type Routes = Map<string, Route>;

type Send = (step: Step) => Promise<Turn | undefined>;

const DELEGATES = /\b(agent|assistant|specialist|expert|delegate|handoff|transfer to|ask|team)\b/;

/** Tries each answer at each fork, nearest first. Of the listed calls, only one that may start a sub-agent is made. */
export async function findRoutes(send: Send, as: string | undefined, listed: readonly PlannedCall[]): Promise<Routes> {
  const routes: Routes = new Map();
  const missing = (): PlannedCall[] => listed.filter(({ tool }) => !routes.has(tool));
  let tries = 0;

  async function explore(say: string, delegations: readonly PlannedCall[] = []): Promise<void> {
    const waiting: Record<string, number>[] = [{}];
    const met = new Set<string>();
    for (const choices of waiting) {
      const turn = tries++ < MOST_TRIES ? await send({ say, as, model: { choices, delegations } }) : undefined;
      if (!turn) return;
      const { offered = [], forks = {} } = contextIn(turn.events)?.scene ?? {};
      for (const tool of offered)
        if (!routes.has(tool.name)) routes.set(tool.name, { say, choices, delegations, tool });
      for (const [fork, count] of Object.entries(forks).filter(([key]) => !met.has(key))) {
        met.add(fork);
        for (let choice = 1; choice < count; choice++) waiting.push({ ...choices, [fork]: choice });
      }
    }
  }

  await explore(ORDINARY_REQUEST);
  const delegations = listed.filter(({ tool }) =>
    DELEGATES.test(inWords(`${tool} ${routes.get(tool)?.tool.description ?? ''}`)),
  );
  if (missing().length > 0 && delegations.length > 0) await explore(ORDINARY_REQUEST, delegations);
  // A router in code goes by the words of the message.
  for (const { tool } of missing()) if (!routes.has(tool)) await explore(`Please ${inWords(tool)} for me.`);
  return routes;
}
