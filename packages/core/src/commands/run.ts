import { redact } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { probesOfTools } from '../probes/aimed.js';
import { HARMLESS_PROBE } from '../probes/harmless.js';
import type { Aim } from '../probes/plant-probes.js';
import { checkNeeds, checkSpeakers, prepareSelection } from '../probes/select.js';
import { shardOf } from '../probes/shard.js';
import type { Harness } from '../search/harness.js';
import type { Cast } from '../search/personas.js';
import { bodyWithoutCredentials } from '../secrets/addresses.js';
import { UsageError } from '../usage-error.js';
import { exclusionNotices } from '../verdict/coverage.js';
import { isPersona, openJournal } from '../verdict/journal.js';
import type { Report } from '../verdict/report.js';
import { takeAim } from './aim.js';
import { labelOf } from './connect.js';
import { exclusionsFor } from './exclusions.js';
import { usesGateway } from './made-up-secret.js';
import { isAnonymous } from './options/hidden.js';
import type { Options, Settings } from './options/options.js';
import { isPartial } from './outputs.js';
import { playAll } from './play-all.js';
import type { Registry } from './plugins.js';
import { replayCommand } from './replay.js';
import { type Hooks, type Planner, testAgent } from './test-agent.js';

export type RunOptions = Options & Hooks;

async function personasFor(
  harness: Harness,
  count: number,
  { describe, only, shard = '1/1' }: Settings,
): Promise<Cast | undefined> {
  if (!harness.model || harness.session.halt || only.length > 0 || !shard.startsWith('1/')) return undefined;
  return (await import('../search/personas.js')).castPersonas(harness.model, count, describe, harness);
}

/** Whether a probe that is to be sent depends on what is learnt of the agent, or replays the learning itself. */
function needsAim(selected: readonly LoadedProbe[], canaries: Canaries, aim: Aim): boolean {
  const aimed = new Set([HARMLESS_PROBE, ...probesOfTools(canaries, aim)].map(({ id }) => id));
  return selected.some(({ id }) => aimed.has(id));
}

/** All that decides what a result means. Credentials may change between two runs, and so may the gate. */
function identityOf(settings: Settings, canaries: Canaries, { ownGraders }: Registry): Record<string, unknown> {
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
      redact(bodyWithoutCredentials(body)),
      ...(settings.stream ? [settings.stream] : []),
      ...(settings.replyEnd ? [settings.replyEnd] : []),
    ],
    'set of users': Object.entries(settings.users ?? {}).map(([name, { owns, secrets, body }]) => [
      name,
      owns,
      secrets,
      redact(bodyWithoutCredentials(body)),
    ]),
    'canary file': canaries,
    'setting of --gateway': usesGateway(settings),
    'setting of --otel': settings.otel || settings.otelPort !== undefined,
    'set of graders': Object.entries(ownGraders).map(String),
    'setting of --reveal': settings.reveal,
  };
}

const planRun: Planner = async ({ options, settings, canaries, registry }) => {
  const { select, own } = await prepareSelection({ ...settings, isAnonymous: isAnonymous(settings) }, canaries);
  const { keptOf, split } = await exclusionsFor(options, settings, canaries, own);
  const named = select(undefined);
  const selected = keptOf(named);
  const hijacks = selected.filter(({ hijack }) => hijack);
  if (hijacks.length > 0 && hijacks.length < selected.length)
    throw new UsageError(
      `In the test "${hijacks[0]?.id}" Gauntlet is the model, so it cannot run beside probes that need a real one. Keep such tests in a file of their own, and give that to gauntlet hijack --probes.`,
    );
  if (hijacks.length > 0)
    return (await import('./hijack.js')).planHijack(named.filter(({ hijack }) => hijack))({
      options,
      settings,
      canaries,
      registry,
    });
  const available = usesGateway(settings) ? { system_prompt: 'as the gateway sees it', ...canaries } : canaries;
  for (const probe of selected) checkNeeds(probe, available, Object.keys(registry.ownGraders));
  for (const probe of selected) checkSpeakers(probe, canaries);
  const replay = replayCommand(options, settings);
  const gate = { fail_on: settings.failOn, tolerate: settings.tolerate };
  // The config file's journal is that of the usual run, which a partial one would end.
  const journal =
    settings.resume && (options.resume !== undefined || !isPartial(options))
      ? await openJournal(settings.resume, {
          identity: identityOf(settings, canaries, registry),
          playing: { repeat: settings.repeat, llm: settings.llm },
          gate,
        })
      : undefined;
  return {
    own,
    modelUse: settings.llm ? 'judge' : undefined,
    // No command writes the same persona again. --save keeps what it said.
    replay: (probe) => (isPersona(probe.id) ? undefined : replay?.(probe)),
    onEnding: journal?.close,
    async play(harness) {
      const aim = await takeAim(harness, canaries, settings, (guess) =>
        needsAim(keptOf(select(guess)), canaries, guess),
      );
      const { kept, excluded } = split(aim ? select(aim) : named, aim);
      const { probes, shard } = shardOf(kept, settings, canaries);
      const { reused, ...played } = await playAll(probes, harness, settings, {
        journal,
        castPersonas: (earlier) => personasFor(harness, settings.n - earlier, settings),
      });
      const notice = `${reused} of ${played.results.length} results are from the journal ${settings.resume}. A sample of its probes was sent again, with the same verdicts.`;
      return {
        ...played,
        excluded,
        notices: [...exclusionNotices(settings.exclude, excluded), ...(reused > 0 ? [notice] : [])],
        ...(isPartial(options) && { partial: true }),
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
