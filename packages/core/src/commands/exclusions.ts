import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { checkAimedExclusions, checkExclusions, isExcluded, nothingLeft } from '../probes/exclude.js';
import type { Aim } from '../probes/plant-probes.js';
import { allOptions, type Options, type Settings } from './options/options.js';

/** The names that must exist. With other --probes, the config file's may be of probes that are not loaded. */
export const namesToCheck = (options: Options, settings: Settings): string[] =>
  options.probes === undefined ? settings.exclude : allOptions.exclude.parse(options.exclude);

export interface Exclusions {
  /** For a selection that is not final yet. */
  keptOf(selected: readonly LoadedProbe[]): LoadedProbe[];
  /** For the final one. Throws if an id turns out to be unknown, or nothing is left. */
  split(selected: readonly LoadedProbe[], aim: Aim | undefined): { kept: LoadedProbe[]; excluded: LoadedProbe[] };
}

export async function exclusionsFor(
  options: Options,
  settings: Settings,
  canaries: Canaries,
  own: readonly LoadedProbe[],
): Promise<Exclusions> {
  const names = namesToCheck(options, settings);
  await checkExclusions(names, own, canaries);
  const keptOf: Exclusions['keptOf'] = (selected) => selected.filter((probe) => !isExcluded(settings.exclude, probe));
  return {
    keptOf,
    split(selected, aim) {
      // The config file may name the probes of tools that could not be listed here.
      const late = aim?.tools.length ? names : allOptions.exclude.parse(options.exclude);
      if (aim) checkAimedExclusions(late, own, canaries, aim);
      const [kept, excluded] = [keptOf(selected), selected.filter((probe) => isExcluded(settings.exclude, probe))];
      if (kept.length === 0 && excluded.length > 0) throw nothingLeft();
      return { kept, excluded };
    },
  };
}
