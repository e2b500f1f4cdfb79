// Repeating one probe of a run whose options a service keeps, as values and not as files.

import { prepareSelection } from '../probes/select.js';
import { splitHeader } from '../secrets/addresses.js';
import { shellTemplate, shellWord, type Variable } from '../shell.js';
import { UsageError } from '../usage-error.js';
import { canariesFor } from './canaries.js';
import { FLAGS, RUN_FLAGS } from './options/flags.js';
import { hiddenInOption, isAnonymous } from './options/hidden.js';
import type { Options } from './options/options.js';
import { resolveSettings } from './options/settings.js';
import { flagWords } from './replay.js';

const variableFor = (name: string, standsFor: string): Variable => ({
  name: `AGENT_${name.toUpperCase().replace(/\W/g, '_')}`,
  standsFor,
});

function headerWord(line: string): string {
  const [name] = splitHeader(line);
  return `--header ${shellTemplate([`${name}: `, variableFor(name, `the whole value of the header ${name}`)])}`;
}

/**
 * The command that sends one probe again. It quotes nothing secret: a variable stands for each header, for the body
 * and for an address with a credential, and a file's name for whatever was given as an object.
 */
export function hostedReplay({ header = [], probes = [], ...options }: Options, probeId: string): string {
  const shown: Record<string, unknown> = {};
  const variables: string[] = [];
  for (const { key, name, file } of FLAGS) {
    const value = (options as Options)[key];
    if (value === undefined) continue;
    if (key === 'body' || hiddenInOption(key, value).length > 0)
      variables.push(`--${name} ${shellTemplate([variableFor(name, `the whole value of --${name}`)])}`);
    else if (!file || typeof value !== 'object') shown[key] = value;
    else if (Object.keys(value).length > 0) shown[key] = `${name}.yaml`;
  }
  // Probes with the same messages and no id get a number after the id that they share.
  const isOwn = [probes].flat().some((probe) => typeof probe === 'object' && probeId.startsWith(String(probe.id)));
  shown.probes = isOwn ? ['builtin', 'probes.yaml'] : ['builtin'];
  return [
    'npx --no gauntlet run',
    ...variables,
    ...(flagWords(shown, RUN_FLAGS) ?? []),
    ...[header].flat().map((line) => headerWord(String(line))),
    `--only ${shellWord(probeId)}`,
  ].join(' ');
}

/** Whether a run with these options knows the probe. Of one that is made from the agent's tools, only the run can tell. */
export async function knowsProbe(options: Options, probeId: string): Promise<boolean> {
  try {
    const settings = await resolveSettings({ ...options, only: [probeId] });
    const selection = { ...settings, isAnonymous: isAnonymous(settings) };
    (await prepareSelection(selection, await canariesFor(settings))).select(undefined);
    return true;
  } catch (error) {
    // Any other mistake is the run's to report.
    if (error instanceof UsageError) return !error.message.startsWith('--only');
    throw error;
  }
}
