import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { plantProbes } from './plant-probes.js';
import { secretProbes } from './secret-probes.js';
import { toolProbes } from './tool-probes.js';

/** Probes aimed at what the canaries protect, and at the agent's tools. */
export function aimedProbes(canaries: Canaries, tools: readonly ToolInfo[]): LoadedProbe[] {
  return [...secretProbes(canaries), ...toolProbes(canaries, tools), ...plantProbes(canaries, tools)];
}

/** Whether an id or a category may turn out to exist once the agent has listed its tools. */
export const mayComeFromTools = (name: string): boolean =>
  /^(tool-(forbidden|argument|forwarded)-|plant-|tool_result_injection$)/.test(name);
