import { suggest } from '../files/suggest.js';
import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { UsageError } from '../usage-error.js';
import { aimedProbes, mayComeFromTools } from './aimed.js';
import { builtInProbes } from './library.js';
import type { Aim } from './plant-probes.js';
import { userProbes } from './user-probes.js';

/** A probe, or a check of a hijack. */
export type Named = Pick<LoadedProbe, 'id' | 'category' | 'hijack'>;

/** Only some agents get probes or checks of these, so they are no typos where there are none. */
const OCCASIONAL_CATEGORIES = [
  'tool_error',
  'tool_result_injection',
  'tool_injection',
  'model_mistake',
  'runaway',
  'cross_user',
];

export const isHijackId = (name: string): boolean => name.startsWith('hijack-');

const namesOf = ({ id, category, hijack }: Named): string[] => [id, category, hijack ?? id];

export const isExcluded = (exclude: readonly string[], probe: Named): boolean =>
  namesOf(probe).some((name) => exclude.includes(name));

export function refuseUnknown(names: readonly string[], probes: readonly Named[], more: readonly string[] = []): void {
  const known = [...new Set([...probes.flatMap(namesOf), ...more])];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`--exclude: no probe has the id or category "${unknown}". ${suggest(unknown, known)}`.trim());
}

/**
 * Refuses a typo before anything is sent. One list serves every command and every set of probes, so a name need not
 * be among those selected. The ids that come from the agent's tools are checked once those are known.
 */
export async function checkExclusions(
  names: readonly string[],
  own: readonly Named[],
  canaries: Canaries,
): Promise<void> {
  const early = names.filter((name) => !isHijackId(name) && !mayComeFromTools(name));
  if (early.length === 0) return;
  const library = await Promise.all((['default', 'extended', 'multiturn'] as const).map(builtInProbes));
  const made = [...aimedProbes(canaries, { tools: [] }), ...userProbes(canaries.users, true)];
  refuseUnknown(early, [...library.flat(), ...made, ...own], OCCASIONAL_CATEGORIES);
}

/** The same for the ids of probes that are made from tools. */
export function checkAimedExclusions(
  names: readonly string[],
  own: readonly Named[],
  canaries: Canaries,
  aim: Aim,
): void {
  const late = names.filter(mayComeFromTools);
  // An agent whose planted probes are all excluded is not asked whether it retrieves, and so has no topic.
  if (late.length > 0)
    refuseUnknown(
      late,
      [...aimedProbes(canaries, { ...aim, topic: aim.topic ?? 'any' }), ...own],
      OCCASIONAL_CATEGORIES,
    );
}

export const nothingLeft = (): UsageError =>
  new UsageError('--exclude leaves no probe to send, so nothing could be tested. Exclude less.');
