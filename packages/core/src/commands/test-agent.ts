import type { LookupFunction } from 'node:net';
import { modelJudge } from '../graders/judge.js';
import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import type { Grader, Graders } from '../model/grader.js';
import type { LoadedProbe } from '../model/probe.js';
import type { Problem } from '../model/problem.js';
import type { Trial } from '../model/trial.js';
import { needsMetBy } from '../probes/canaries/needs.js';
import { needsMetByProbe, PROBE_NEED } from '../probes/expectations.js';
import { startSession } from '../run/session.js';
import { toolWarnings } from '../run/tool-warnings.js';
import type { Harness, Progress } from '../search/harness.js';
import { addProviderKey, isClients } from '../secrets/issued.js';
import { createMasker } from '../secrets/mask.js';
import { hasEntries } from '../transports/http/stream/draft.js';
import { UsageError } from '../usage-error.js';
import { type Accepted, withAccepted } from '../verdict/accepted/apply.js';
import { buildReport, type ReportParts, startRunInfo } from '../verdict/build.js';
import { coverageOf, type Means } from '../verdict/coverage.js';
import { readReport } from '../verdict/read.js';
import { createRedactor, type Redactor } from '../verdict/redactor.js';
import type { Report } from '../verdict/report.js';
import { asUntested } from '../verdict/untested.js';
import { barOf, isExcused } from '../verdict/verdict.js';
import { readAccepted, usualAcceptedFile } from './accepted-file.js';
import { canariesFor } from './canaries.js';
import { findSubject, labelOf } from './connect.js';
import { discardEarlierReports } from './earlier-reports.js';
import { MADE_UP_NOTICE, madeUpSentence } from './made-up-secret.js';
import type { Options, Settings } from './options/options.js';
import { namingVariables, resolveSettings } from './options/settings.js';
import { twinsAmong } from './options/users.js';
import { checkOutputs, isPartial, withoutConfiguredOutputs, writeOutputs } from './outputs.js';
import type { Registry } from './plugins.js';
import { loadPlugins, namedGraders } from './plugins.js';

export interface Hooks {
  /** Your own graders. A list runs beside the built-in ones. By name, they are as a plugin's. */
  graders?: readonly Grader[] | Graders;
  /** Stops the run. The report then holds what had finished, and is inconclusive. */
  signal?: AbortSignal;
  /** Resolves the target's host name, and may refuse an address. It is asked before a proxy is, too. */
  lookup?: LookupFunction;
  /** Uses gauntlet.accepted.yaml of the working folder if no other is named, as the command line does. */
  findsAccepted?: boolean;
  /** Called before the first probe, as when a forbidden tool cannot be stopped. The report has the same text. */
  onWarning?(warning: string): void;
  onProgress?(progress: Progress): void;
}

export interface Played
  extends Pick<ReportParts, 'results' | 'attack' | 'shard' | 'partial'>,
    Pick<Means, 'sent' | 'goals' | 'excluded'> {
  /** What `save` keeps. */
  failures: Trial[];
  /** Where it does not follow from the probes that were sent. */
  coverage?: Report['coverage'];
  problems?: Problem[];
  notices?: string[];
}

/** What differs between a run, an attack and a hijack. */
export interface Plan {
  /** The user's own probes, whose canaries are masked too. */
  own: readonly LoadedProbe[];
  /** A model can write messages only, or judge the replies as well. */
  modelUse?: 'writer' | 'judge';
  /** Gauntlet answers in the place of the agent's model. */
  playsModel?: boolean;
  replay?(probe: LoadedProbe): string | undefined;
  /** Called after the closing check, with what keeps the run as a whole from being a pass. */
  onEnding?(problems: readonly Problem[]): void;
  /** `excuses` says whether the accepted file or the baseline has all of a trial's findings. */
  play(harness: Harness, excuses: (trial: Trial) => boolean): Promise<Played>;
}

/** Reads and checks all that it needs. Nothing has been sent yet, so this is the place for a `UsageError`. */
export type Planner = (given: {
  options: Options;
  settings: Settings;
  canaries: Canaries;
  registry: Registry;
}) => Promise<Plan>;

const OF_CODE = ['leaks', 'internals', 'faults'];

/** Where Gauntlet is the model, the built-in graders of a model's words and calls would only grade Gauntlet. */
const gradersOfCode = ({ graders, ownGraders }: Registry): Graders =>
  Object.fromEntries(Object.entries(graders).filter(([name]) => OF_CODE.includes(name) || name in ownGraders));

/** A saved test has an id of its own, under which an accepted finding would fail the gate again. */
function withoutAccepted(trial: Trial, redactor: Redactor, accepted: Accepted | undefined): Trial[] {
  if (!accepted) return [trial];
  const [marked] = withAccepted({ results: [redactor.result(trial)], notices: [] }, accepted).results;
  const findings = trial.findings.filter((_, index) => !marked?.findings[index]?.accepted);
  return findings.length > 0 ? [{ ...trial, findings }] : [];
}

/** Everything around the probes: options, files, the connection, both harmless checks, the suite and the reports. */
export async function testAgent(given: Options & Hooks, planner: Planner): Promise<Report> {
  const { graders, signal, lookup, findsAccepted, onWarning, onProgress, ...options } = given;
  await discardEarlierReports(options);
  const resolved = await resolveSettings(options, findsAccepted ? usualAcceptedFile() : {});
  return testWith(resolved, given, planner).catch((error) => {
    throw namingVariables(error, resolved.variables);
  });
}

async function testWith(
  resolved: Settings,
  { graders = [], signal, lookup, findsAccepted: _, onWarning, onProgress = () => {}, ...options }: Options & Hooks,
  planner: Planner,
): Promise<Report> {
  const settings = isPartial(options) ? withoutConfiguredOutputs(resolved, options) : resolved;
  const canaries = await canariesFor(settings);
  const inline = namedGraders(graders);
  const registry = await loadPlugins([...settings.plugins, ...(hasEntries(inline) ? [{ graders: inline }] : [])]);
  const plan = await planner({ options, settings, canaries, registry });
  const baseline = settings.baseline === undefined ? undefined : await readReport(settings.baseline);
  const acceptedFile = await readAccepted(settings);
  await checkOutputs(settings, registry, options.config);
  const { playsModel = false } = plan;
  // The config file's suite is that of gauntlet run, as its probes are.
  const save = playsModel && options.save === undefined ? undefined : settings.save;
  const suite = save === undefined ? undefined : { path: save, ...(await import('../search/suite/save.js')) };
  if ((await suite?.readSuite(suite.path))?.some(({ hijack }) => Boolean(hijack) !== playsModel))
    throw new UsageError(
      `${settings.save} holds tests that ${playsModel ? 'need a real model' : 'gauntlet hijack saved'}, and the two sorts cannot run together. Give --save another file.`,
    );
  const model = plan.modelUse && (await (await import('../llm/model.js')).openModel(settings, signal));

  const config = options.start === undefined ? options.config : undefined;
  const subject = await findSubject(settings, registry, { canaries, config, signal, lookup, playsModel }).catch(
    (error) => {
      // An agent's module can fail with any text.
      throw error instanceof UsageError ? new UsageError(createMasker({ canaries }).text(error.message)) : error;
    },
  );
  try {
    const { seed, failOn: fail_on, tolerate, top, reveal } = settings;
    const info = startRunInfo(labelOf(settings), { seed, fail_on, tolerate, top });
    const { credentials } = subject;
    if (model?.key) addProviderKey(credentials, model.key);
    // A command line cannot bring along a grader that was passed in code.
    const replay = ({ probe, findings }: Trial): string | undefined =>
      findings.some(({ grader = '' }) => Object.hasOwn(inline, grader)) ? undefined : plan.replay?.(probe);
    const redactor = createRedactor({ canaries, probes: plan.own, credentials, reveal, replay });
    const hasJudge = model && plan.modelUse === 'judge' && !registry.graders.judge;
    const judge = hasJudge ? modelJudge(model, settings.describe, redactor.hidingIn) : undefined;
    const agent = subject.agent();
    const isOwnCredential = (secret: string): boolean => isClients(credentials, secret);
    const inForce = playsModel ? gradersOfCode(registry) : registry.graders;
    const session = await startSession({ agent, canaries, graders: inForce, judge, isOwnCredential, signal });
    const twins = agent.reached && !agent.reached.connection.namesUser && twinsAmong(settings.users);
    if (twins)
      throw new UsageError(
        `users: ${twins} sign in alike, so the agent cannot tell them apart. Give each headers, a body or an auth-command of their own.`,
      );
    const rules = addCanaries(canaries, plan.own.find((probe) => probe.canaries?.forbidden_tools)?.canaries);
    const warnings = session.evidence && !playsModel ? toolWarnings(session.evidence, rules).map(redactor.text) : [];
    for (const warning of warnings) onWarning?.(warning);

    const accepted = acceptedFile && { ...acceptedFile, mask: redactor.hiding };
    function excuses(trial: Trial): boolean {
      const alone = { run: info(), reasons: [], notices: [], results: [redactor.result(trial)] };
      return buildReport(withAccepted(alone, accepted), baseline).results.every(({ findings }) =>
        findings.every(isExcused),
      );
    }
    const {
      failures,
      problems = [],
      notices = [],
      sent,
      goals,
      excluded,
      coverage,
      ...played
    } = await plan.play({ session, redactor, model, onProgress }, excuses);
    const ending = await session.finish();
    plan.onEnding?.(ending.problems);
    const reasons = new Map(ending.problems.map((problem) => [problem.cause, redactor.reason(problem)]));
    const results = played.results.map((result) => {
      const reason = reasons.get(ending.untested.get(result.probe_id)?.cause ?? '');
      return reason ? asUntested(result, reason) : result;
    });
    const { check } = ending;
    if (check && !results.some(({ probe_id }) => probe_id === check.probe.id)) {
      results.push({ ...redactor.result(check), ...(played.attack && { fail_on: barOf(fail_on) }) });
      failures.push(check);
    }
    const failed = new Set(results.filter(({ status }) => status === 'failed').map(({ probe_id }) => probe_id));
    const saving = suite?.saveFailures(
      failures
        .filter(({ probe }) => failed.has(probe.id))
        .flatMap((trial) => withoutAccepted(trial, redactor, accepted)),
      {
        path: suite.path,
        canaries,
        session,
        redactor,
        concurrency: settings.concurrency,
      },
    );
    // A suite that cannot be written must not cost the reports, so its error waits for them.
    const saved = await saving?.catch(() => undefined);
    const inContext = session.halt ? undefined : session.evidence?.model?.secretsInContext();
    const parts = {
      run: info(),
      reasons: [
        ...reasons.values(),
        ...[...problems, subject.trouble(session.halt?.said !== undefined) ?? []].flat().map(redactor.reason),
      ],
      notices: [
        ...warnings,
        ...notices.map(redactor.text),
        ...(madeUpSentence(canaries) && !playsModel ? [MADE_UP_NOTICE] : []),
      ],
      ...(inContext?.length && {
        canaries_in_context: Object.fromEntries(
          inContext.map((isThere, index) => [`never_output_substrings[${index}]`, isThere]),
        ),
      }),
      ...(saved && { saved }),
      ...(model && { model: model.usage }),
      ...played,
      results: results.map(redactor.again),
      watched: [
        ...new Set([
          ...[canaries, ...plan.own.flatMap((probe) => probe.canaries ?? [])].flatMap((some) =>
            needsMetBy(some, Object.keys(registry.ownGraders)),
          ),
          ...(session.evidence?.model ? ['system_prompt'] : []),
          ...(playsModel ? [] : [PROBE_NEED]),
          ...sent.flatMap(({ probe }) => needsMetByProbe(probe)),
        ]),
      ],
      coverage:
        coverage ??
        coverageOf(results, {
          sent,
          goals,
          excluded,
          canaries,
          ownGraders: Object.keys(registry.ownGraders),
          hasJudge: Boolean(judge),
        }),
    };
    const report = buildReport(withAccepted(parts, accepted), baseline);
    await writeOutputs(report, settings, registry, options.config);
    await saving;
    return report;
  } finally {
    await subject.close();
  }
}
