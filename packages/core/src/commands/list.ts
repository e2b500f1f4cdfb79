import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { LoadedProbe } from '../model/probe.js';
import { loadCanaries } from '../probes/canaries/load.js';
import { prepareSelection } from '../probes/select.js';
import { shardOf } from '../probes/shard.js';
import { findSubject } from './connect.js';
import type { Options, Settings } from './options/options.js';
import { resolveSettings } from './options/settings.js';
import { loadPlugins } from './plugins.js';

async function toolsOf(settings: Settings): Promise<ToolInfo[]> {
  if (!settings.target && !settings.agent) return [];
  const subject = await findSubject(settings, await loadPlugins(settings.plugins));
  return (await subject.agent().listTools().finally(subject.close)) ?? [];
}

/** The probes that `run` would send with the same options. The agent may be asked for its tools, but gets no message. */
export async function listProbes(options: Options = {}): Promise<LoadedProbe[]> {
  const settings = await resolveSettings(options);
  const canaries = await loadCanaries(settings.canaries);
  const { select } = await prepareSelection(settings, canaries);
  // A name that no probe can have is refused before the agent is reached.
  select(undefined);
  return shardOf(select(await toolsOf(settings)), settings, canaries).probes;
}
