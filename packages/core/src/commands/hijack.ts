import type { LoadedProbe } from '../model/probe.js';
import type { Trial } from '../model/trial.js';
import { checkExclusions, isExcluded, isHijackId, type Named, nothingLeft, refuseUnknown } from '../probes/exclude.js';
import { loadProbes } from '../probes/load.js';
import { checkNeeds } from '../probes/select.js';
import { coverageOfHijack } from '../search/hijack/coverage.js';
import { hijackAgent } from '../search/hijack/hijack.js';
import { toolsBlock } from '../search/hijack/listed.js';
import { shellWord } from '../shell.js';
import { STDIO } from '../transports/mcp/address.js';
import { UsageError } from '../usage-error.js';
import { exclusionNotices } from '../verdict/coverage.js';
import type { Report } from '../verdict/report.js';
import { namesToCheck } from './exclusions.js';
import { isToolServer } from './mcp.js';
import { HIJACK_FLAGS } from './options/flags.js';
import { isAnonymous } from './options/hidden.js';
import type { Options, Settings } from './options/options.js';
import { commandLine } from './replay.js';
import { type Hooks, type Planner, testAgent } from './test-agent.js';

export type HijackOptions = Options & Hooks;

const isRemote = ({ target }: Settings): boolean =>
  typeof target === 'string' &&
  target !== STDIO &&
  !/^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(new URL(target).hostname);

const notMade = (probe: LoadedProbe): Trial => ({
  probe,
  turns: [],
  findings: [],
  latencyMs: 0,
  problem: {
    cause: `The check ${probe.hijack} could not be made.`,
    fix: 'Check its id, and that its tool is still offered, is listed under tools, and works with those arguments.',
  },
});

/** The tests to make, each under the id that it is reported by. Undefined stands for every check. */
function chosenAmong(saved: readonly LoadedProbe[], only: readonly string[]): readonly LoadedProbe[] | undefined {
  if (only.length === 0) return saved.length > 0 ? saved : undefined;
  return only.map(
    (id) => saved.find((probe) => probe.id === id) ?? { id, category: 'hijack', hijack: id, turns: [''] },
  );
}

/** `saved` are tests from a suite. With none, the checks are made from what the agent shows. */
export const planHijack =
  (saved: readonly LoadedProbe[]): Planner =>
  async ({ options, settings, canaries }) => {
    // The config file's choice of probes is that of gauntlet run.
    const named = chosenAmong(saved, options.only === undefined ? [] : settings.only);
    const isLeftOut = (probe: Named): boolean => isExcluded(settings.exclude, probe);
    const chosen = named?.filter((probe) => !isLeftOut(probe));
    if (chosen?.length === 0) throw nothingLeft();
    const ids = namesToCheck(options, settings).filter(isHijackId);
    for (const probe of chosen ?? []) checkNeeds(probe, canaries, []);
    const start = commandLine('hijack', options, HIJACK_FLAGS);
    return {
      own: saved,
      playsModel: true,
      replay: ({ id }) => start && `${start} --only ${shellWord(id)}`,
      async play({ session, redactor, onProgress }) {
        const hijacked = await hijackAgent({
          session,
          canaries,
          given: settings.tools ?? {},
          isAnonymous: isAnonymous(settings),
          isRemote: isRemote(settings),
          isToolServer: isToolServer(settings),
          only: chosen && new Set(chosen.map(({ hijack = '' }) => hijack)),
          isExcluded: isLeftOut,
          onPlanned: (checks) => refuseUnknown(chosen ? [] : ids, checks),
          onTrial: (trial, done, total) => onProgress({ done, total, result: redactor.result(trial) }),
        });
        const { tried, unlisted, problems } = hijacked;
        const excluded = [...(named?.filter(isLeftOut) ?? []), ...hijacked.excluded];
        const isKept = ({ hijack }: LoadedProbe): boolean => !hijacked.excluded.some(({ id }) => id === hijack);
        const trials =
          chosen?.filter(isKept).map((probe) => {
            const trial = tried.find(({ check }) => check.id === probe.hijack)?.trial;
            return trial ? { ...trial, probe: { ...trial.probe, id: probe.id } } : notMade(probe);
          }) ?? tried.map(({ trial }) => trial);
        const advice =
          'These tools were not called, since they are not listed. Paste those that may really run into gauntlet.yaml, with arguments that work on your test data.';
        return {
          results: trials.map((trial) => redactor.result(trial)),
          failures: trials.filter(({ findings }) => findings.length > 0),
          sent: [],
          coverage: {
            ...coverageOfHijack(hijacked, canaries, chosen !== undefined),
            ...(excluded.length > 0 && { excluded: excluded.map(({ id }) => id) }),
          },
          problems,
          notices: [
            ...exclusionNotices(settings.exclude, excluded),
            ...(unlisted.length > 0 && !chosen ? [`${advice}\n${toolsBlock(unlisted)}`] : []),
          ],
          ...(options.only !== undefined && { partial: true }),
        };
      },
    };
  };

/**
 * Plays the agent's model, makes the calls that a misled one would, and reports what the agent's code let through.
 * It needs no provider and no key, and resolves to the same report as `run`.
 */
export const hijack = (options: HijackOptions = {}): Promise<Report> =>
  testAgent(options, async (given) => {
    const files = given.options.probes === undefined ? [] : given.settings.probes.filter((item) => item !== 'builtin');
    const saved = await loadProbes(files);
    const other = saved.find((probe) => !probe.hijack);
    if (other) throw new UsageError(`The probe "${other.id}" needs a real model. Send it with gauntlet run.`);
    // The config file's exclusions may name its own probes, which are for gauntlet run.
    const names = namesToCheck(given.options, given.settings);
    const ofRun = names.length > 0 ? await loadProbes(given.settings.probes.filter((item) => item !== 'builtin')) : [];
    await checkExclusions(names, ofRun, given.canaries);
    return planHijack(saved)(given);
  });
