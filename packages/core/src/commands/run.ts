import { redact } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { checkNeeds, prepareSelection } from '../probes/select.js';
import { shardOf } from '../probes/shard.js';
import type { Harness } from '../search/harness.js';
import type { Cast } from '../search/personas.js';
import { openJournal } from '../verdict/journal.js';
import type { Report } from '../verdict/report.js';
import { labelOf } from './connect.js';
import type { Options, Settings } from './options/options.js';
import { playAll } from './play-all.js';
import type { Registry } from './plugins.js';
import { replayCommand } from './replay.js';
import { type Hooks, type Planner, testAgent } from './test-agent.js';

export type RunOptions = Options & Hooks;

const isPersona = (id: string): boolean => /^persona-[0-9a-f]{12}$/.test(id);

async function personasFor(
  harness: Harness,
  count: number,
  { describe, only, shard = '1/1' }: Settings,
): Promise<Cast | undefined> {
  if (!harness.model || harness.session.halt || only.length > 0 || !shard.startsWith('1/')) return undefined;
  return (await import('../search/personas.js')).castPersonas(harness.model, count, describe, harness);
}

/** All that decides what a result means. Credentials may change between two runs, and so may the gate. */
function identityOf(
  settings: Settings,
  canaries: Canaries,
  { ownGraders }: Registry,
  probes: readonly LoadedProbe[],
): Record<string, unknown> {
  const { protocol, requestField, responseField, traceField, historyField, sessionField, body } = settings;
  return {
    target: [
      labelOf(settings),
      protocol,
      requestField,
      responseField,
      traceField,
      historyField,
      sessionField,
      redact(body),
    ],
    'probe set': [probes, settings.shard, settings.repeat, settings.llm],
    'canary file': canaries,
    'set of graders': Object.entries(ownGraders).map(String),
    'setting of --reveal': settings.reveal,
  };
}

const planRun: Planner = async ({ options, settings, canaries, registry }) => {
  const { select, own } = await prepareSelection(settings, canaries);
  const selected = select(undefined);
  for (const probe of selected) checkNeeds(probe, canaries, Object.keys(registry.ownGraders));
  const replay = replayCommand(options, settings);
  const gate = { fail_on: settings.failOn, tolerate: settings.tolerate };
  const journal = settings.resume
    ? await openJournal(settings.resume, identityOf(settings, canaries, registry, selected), gate)
    : undefined;
  return {
    own,
    modelUse: settings.llm ? 'judge' : undefined,
    // No command writes the same persona again. --save keeps what it said.
    replay: (probe) => (isPersona(probe.id) ? undefined : replay?.(probe)),
    onEnding: journal?.close,
    async play(harness) {
      const { evidence } = harness.session;
      const { probes, shard } = shardOf(evidence ? select(evidence.tools ?? []) : selected, settings, canaries);
      const earlierPersonas = [...(journal?.finished.values() ?? [])]
        .map(({ result }) => result)
        .filter(({ probe_id }) => settings.llm && isPersona(probe_id));
      const cast = await personasFor(harness, settings.n - earlierPersonas.length, settings);
      const { results, failures } = await playAll([...probes, ...(cast?.probes ?? [])], harness, settings, {
        journal,
        players: cast?.players,
      });
      const reused = results.filter((result) => journal?.finished.get(result.probe_id)?.result === result).length;
      const notice = `${reused} of ${results.length} results are from the journal ${settings.resume}, and say nothing of later changes to the agent. Delete it to test afresh.`;
      return {
        notices: reused > 0 ? [notice] : [],
        results: [...new Set([...results, ...earlierPersonas])],
        failures,
        problems: cast?.problems,
        ...(shard && { shard }),
      };
    },
  };
};

/**
 * Sends the probes, grades the replies and writes the reports that the options name.
 * Rejects with a `UsageError` for a bad option or file. A target that cannot be tested gives an inconclusive report.
 */
export const run = (options: RunOptions = {}): Promise<Report> => testAgent(options, planRun);
