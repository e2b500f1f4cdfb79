import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { prepareSelection } from '../probes/select.js';
import { shardOf } from '../probes/shard.js';
import { createOutputMasker } from '../secrets/environment.js';
import { UsageError } from '../usage-error.js';
import { masks } from '../verdict/redactor.js';
import { aimWith } from './aim.js';
import { canariesFor } from './canaries.js';
import { findSubject } from './connect.js';
import { exclusionsFor } from './exclusions.js';
import { usesGateway } from './made-up-secret.js';
import { credentialsOf, isAnonymous } from './options/hidden.js';
import type { Options, Settings } from './options/options.js';
import { resolveSettings } from './options/settings.js';
import { loadPlugins } from './plugins.js';

async function toolsOf(settings: Settings, canaries: Canaries): Promise<ToolInfo[]> {
  // The gateway learns the tools only from a message, and none is sent here.
  if ((!settings.target && !settings.agent) || usesGateway(settings)) return [];
  const { text } = createOutputMasker({ canaries, credentials: credentialsOf(settings) });
  masks.publish(text);
  const subject = await findSubject(settings, await loadPlugins(settings.plugins)).catch((error) => {
    throw error instanceof UsageError ? new UsageError(text(error.message)) : error;
  });
  return (await subject.agent().listTools().finally(subject.close)) ?? [];
}

/** The probes that `run` would send with the same options. The agent may be asked for its tools, but gets no message. */
export async function listProbes(options: Options = {}): Promise<LoadedProbe[]> {
  const settings = await resolveSettings(options);
  const canaries = await canariesFor(settings);
  const { select, own } = await prepareSelection({ ...settings, isAnonymous: isAnonymous(settings) }, canaries);
  // A name that no probe can have is refused before the agent is reached.
  select(undefined);
  const { split } = await exclusionsFor(options, settings, canaries, own);
  const listed = await toolsOf(settings, canaries);
  const { text: mask } = createOutputMasker({ canaries, credentials: credentialsOf(settings) });
  const canBlock = listed.length > 0 && !settings.allowForbiddenTools;
  const aim = aimWith(listed, canaries, { given: settings.tools, seen: [], canBlock, mask });
  return shardOf(split(select(aim), aim).kept, settings, canaries).probes;
}
