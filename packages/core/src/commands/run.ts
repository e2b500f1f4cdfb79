import { redact } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../probes/canaries/schema.js';
import type { LoadedProbe } from '../probes/schema.js';
import { prepareSelection } from '../probes/select.js';
import { shardOf } from '../probes/shard.js';
import type { Cast } from '../search/personas.js';
import { openJournal } from '../verdict/journal.js';
import type { Report } from '../verdict/report.js';
import { labelOf } from './connect.js';
import type { Options, Settings } from './options/options.js';
import { playAll } from './play-all.js';
import { replayCommand } from './replay.js';
import { conduct, type Hooks, type Planner, type Stage } from './test-agent.js';

export type RunOptions = Options & Hooks;

const isPersona = (id: string): boolean => /^persona-[0-9a-f]{12}$/.test(id);

async function personasFor(
  stage: Stage,
  count: number,
  { describe, only, shard = '1/1' }: Settings,
): Promise<Cast | undefined> {
  if (!stage.model || stage.session.halt || only.length > 0 || !shard.startsWith('1/')) return undefined;
  return (await import('../search/personas.js')).castPersonas(stage.model, count, describe, stage);
}

/** All that decides what a result means. Credentials may change between two runs, and so may the gate. */
function identityOf(settings: Settings, canaries: Canaries, probes: readonly LoadedProbe[]): Record<string, unknown> {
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
    'setting of --reveal': settings.reveal,
  };
}

const planRun: Planner = async (settings, canaries, options) => {
  const { select, own } = await prepareSelection(settings, canaries);
  const replay = replayCommand(options, settings);
  const gate = { fail_on: settings.failOn, tolerate: settings.tolerate };
  const journal = settings.resume
    ? await openJournal(settings.resume, identityOf(settings, canaries, select(undefined)), gate)
    : undefined;
  return {
    own,
    modelUse: settings.llm ? 'judge' : undefined,
    // No command writes the same persona again. --save keeps what it said.
    replay: (probe) => (isPersona(probe.id) ? undefined : replay?.(probe)),
    onEnding: journal?.close,
    async play(stage) {
      const { probes, shard } = shardOf(select(stage.link && (stage.link.tools ?? [])), settings, canaries);
      const earlierPersonas = [...(journal?.finished.values() ?? [])]
        .map(({ result }) => result)
        .filter(({ probe_id }) => settings.llm && isPersona(probe_id));
      const cast = await personasFor(stage, settings.n - earlierPersonas.length, settings);
      const { results, failures } = await playAll([...probes, ...(cast?.probes ?? [])], stage, settings, {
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
export const run = (options: RunOptions = {}): Promise<Report> => conduct(options, planRun);
