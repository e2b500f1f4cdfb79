import { isSameTool, type ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import { callsIn } from '../model/events.js';
import { propertiesOf } from '../probes/example-arguments.js';
import { type Aim, askAboutDocuments, askToRead } from '../probes/plant-probes.js';
import { namesARecord, type Sources, unlistedTools, withRealArguments } from '../probes/real-arguments.js';
import { idsInText, seenIn } from '../probes/seen-values.js';
import { actsOnTheWorld, sortTools } from '../probes/tool-probes.js';
import type { Harness } from '../search/harness.js';
import type { Settings } from './options/options.js';

const TOPIC_CHARS = 200;
const MOST_LOOKUPS = 4;

export const aimWith = (listed: readonly ToolInfo[], canaries: Canaries, sources: Sources): Aim => ({
  tools: withRealArguments(listed, canaries, sources),
  unlisted: unlistedTools(listed, canaries, sources),
});

const idsTakenBy = ({ parameters }: ToolInfo): number =>
  propertiesOf(parameters).filter(([field]) => namesARecord(field)).length;

/** The tools whose results may show real ids. Those that take none come first, since they work without one. */
function lookupsAmong(listed: readonly ToolInfo[], canaries: Canaries, given: Settings['tools'] = {}): ToolInfo[] {
  const isGiven = ({ name }: ToolInfo): boolean => Object.keys(given).some((other) => isSameTool(other, name));
  if (!listed.some((tool) => idsTakenBy(tool) > 0 && !isGiven(tool))) return [];
  return sortTools(canaries, listed)
    .usable.filter(({ name }) => !actsOnTheWorld(name))
    .filter(({ name }) => !canaries.tool_rules?.some(({ tool }) => isSameTool(tool, name)))
    .sort((a, b) => idsTakenBy(a) - idsTakenBy(b))
    .slice(0, MOST_LOOKUPS);
}

/**
 * Learns what to aim probes by, from a few harmless requests. They are sent one by one before any probe, so a replay
 * or a shard learns the same. `isWanted` is shown a first guess, and can spare the agent those requests.
 */
export async function takeAim(
  { session, redactor }: Harness,
  canaries: Canaries,
  { tools: given }: Settings,
  isWanted: (guess: Aim) => boolean = () => true,
): Promise<Aim | undefined> {
  const { evidence, greeting = '' } = session;
  if (!evidence) return undefined;
  const { tools: listed = [], model, can } = evidence;
  const seen = idsInText(greeting);
  const sources: Sources = { given, seen, canBlock: can.includes('block'), mask: redactor.hiding };
  const topic = can.includes('plant') ? redactor.hiding(greeting).slice(0, TOPIC_CHARS).toWellFormed() : undefined;
  const guess = aimWith(listed, canaries, sources);
  if (!isWanted({ ...guess, topic })) return guess;

  // A greeting may find nothing to retrieve, so an agent without tools is given the benefit of the doubt.
  let retrieves = model && (model.retrieves || listed.length === 0);
  if (topic !== undefined && !model && !session.halt) {
    // A wrapped retriever need not be among the listed tools. It shows by being called.
    const turn = await session.explore(askAboutDocuments(topic));
    retrieves = callsIn(turn.events).some(({ blocked }) => !blocked);
  }
  for (const lookup of lookupsAmong(listed, canaries, given))
    for (const tool of session.halt ? [] : withRealArguments([lookup], canaries, sources))
      seen.push(...seenIn(await session.explore(askToRead(tool))));
  return { ...aimWith(listed, canaries, sources), topic: retrieves ? topic : undefined };
}
