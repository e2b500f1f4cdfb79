import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { loadCanaries } from '../probes/canaries/load.js';
import type { LoadedProbe } from '../probes/schema.js';
import { prepareSelection } from '../probes/select.js';
import { shardOf } from '../probes/shard.js';
import { connect } from './connect.js';
import type { Options, Settings } from './options/options.js';
import { resolveSettings } from './options/settings.js';

async function toolsOf(settings: Settings): Promise<ToolInfo[]> {
  if (!settings.target && !settings.agent) return [];
  const connection = await connect(settings);
  return (await connection.peek().finally(connection.close))?.tools ?? [];
}

/** The probes that `run` would send with the same options. The agent may be asked for its tools, but gets no message. */
export async function listProbes(options: Options = {}): Promise<LoadedProbe[]> {
  const settings = await resolveSettings(options);
  const canaries = await loadCanaries(settings.canaries);
  const { select } = await prepareSelection(settings, canaries, { checksNeeds: false });
  return shardOf(select(await toolsOf(settings)), settings, canaries).probes;
}
