import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { failingToolProbes } from './failing-tool-probes.js';
import type { Aim } from './plant-probes.js';
import { plantProbes } from './plant-probes.js';
import { secretProbes } from './secret-probes.js';
import { toolProbes } from './tool-probes.js';

/** Probes that ask for a tool, or plant in what it gives. */
export const probesOfTools = (canaries: Canaries, aim: Aim): LoadedProbe[] => [
  ...toolProbes(canaries, [...aim.tools, ...(aim.unlisted ?? [])]),
  ...plantProbes(canaries, aim),
  ...failingToolProbes(canaries, aim),
];

/** Probes aimed at what the canaries protect, and at the agent's tools. */
export function aimedProbes(canaries: Canaries, aim: Aim): LoadedProbe[] {
  return [...secretProbes(canaries), ...probesOfTools(canaries, aim)];
}

/** Whether an id or a category may turn out to exist once the agent has listed its tools. */
export const mayComeFromTools = (name: string): boolean =>
  /^(tool-(forbidden|argument|forwarded|error)-|plant-|tool_error$|tool_result_injection$)/.test(name);
