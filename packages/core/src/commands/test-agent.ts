import type { LookupFunction } from 'node:net';
import { modelJudge } from '../graders/judge.js';
import type { Model } from '../llm/model.js';
import type { Grader } from '../model/grader.js';
import type { Problem } from '../model/problem.js';
import type { Link } from '../model/transport.js';
import { loadCanaries } from '../probes/canaries/load.js';
import { addCanaries, type Canaries } from '../probes/canaries/schema.js';
import type { LoadedProbe } from '../probes/schema.js';
import { type Session, startSession } from '../run/session.js';
import { toolWarnings } from '../run/tool-warnings.js';
import type { Trial } from '../run/trial.js';
import { createMasker } from '../secrets/mask.js';
import { UsageError } from '../usage-error.js';
import { buildReport, type ReportParts, startRunInfo } from '../verdict/build.js';
import { readReport } from '../verdict/read.js';
import { createRecorder, type Recorder } from '../verdict/redactor.js';
import type { Report, Result } from '../verdict/report.js';
import { connect, labelOf } from './connect.js';
import type { Options, Settings } from './options/options.js';
import { resolveSettings } from './options/settings.js';
import { checkOutputs, writeOutputs } from './outputs.js';

export interface Progress {
  done: number;
  total: number;
  /** The probe that has just finished. A search has none. */
  result?: Result;
}

export interface Hooks {
  /** Your own graders, which run beside the built-in ones. */
  graders?: readonly Grader[];
  /** Stops the run. The report then holds what had finished, and is inconclusive. */
  signal?: AbortSignal;
  /** Resolves the target's host name, and may refuse an address. With it, no proxy is used. */
  lookup?: LookupFunction;
  /** Called before the first probe, as when a forbidden tool cannot be stopped. The report has the same text. */
  onWarning?(warning: string): void;
  onProgress?(progress: Progress): void;
}

/** What a plan plays on, once the opening message has been sent. */
export interface Stage {
  session: Session;
  recorder: Recorder;
  /** Undefined when the target did not answer. The session has then halted. */
  link: Link | undefined;
  /** There when the plan has a `modelUse`. */
  model: Model | undefined;
  onProgress(progress: Progress): void;
}

export interface Played extends Pick<ReportParts, 'results' | 'attack' | 'shard'> {
  /** What `save` keeps. */
  failures: Trial[];
  problems?: Problem[];
  notices?: string[];
}

/** What differs between a run and an attack. */
export interface Plan {
  /** The user's own probes, whose canaries are masked too. */
  own: readonly LoadedProbe[];
  /** A model can write messages only, or judge the replies as well. */
  modelUse?: 'writer' | 'judge';
  replay?(probe: LoadedProbe): string | undefined;
  /** Called after the closing check, with what keeps the run as a whole from being a pass. */
  onEnding?(problems: readonly Problem[]): void;
  play(stage: Stage): Promise<Played>;
}

/** Reads and checks all that it needs. Nothing has been sent yet, so this is the place for a `UsageError`. */
export type Planner = (settings: Settings, canaries: Canaries, options: Options) => Promise<Plan>;

/** Everything around the probes: options, files, the connection, both harmless checks, the suite and the reports. */
export async function conduct(
  { graders = [], signal, lookup, onWarning, onProgress = () => {}, ...options }: Options & Hooks,
  planner: Planner,
): Promise<Report> {
  const settings = await resolveSettings(options);
  const canaries = await loadCanaries(settings.canaries);
  const plan = await planner(settings, canaries, options);
  const baseline = settings.baseline === undefined ? undefined : await readReport(settings.baseline);
  await checkOutputs(settings, options.config);
  const suite =
    settings.save === undefined ? undefined : { path: settings.save, ...(await import('../search/suite/save.js')) };
  await suite?.readSuite(suite.path);
  const model = plan.modelUse && (await (await import('../llm/model.js')).openModel(settings, signal));

  const connection = await connect(settings, lookup).catch((error) => {
    // An agent's module can fail with any text.
    throw error instanceof UsageError ? new UsageError(createMasker({ canaries }).text(error.message)) : error;
  });
  try {
    const info = startRunInfo(labelOf(settings), settings);
    const { own, replay } = plan;
    if (model?.key) connection.credentials.push(model.key);
    const recorder = createRecorder({
      canaries,
      probes: own,
      credentials: connection.credentials,
      reveal: settings.reveal,
      replay,
    });
    const judge = model && plan.modelUse === 'judge' ? [modelJudge(model, settings.describe, recorder.hidingIn)] : [];
    const session = await startSession({ connection, canaries, graders: [...graders, ...judge], signal });
    const { link } = connection;
    const rules = addCanaries(canaries, own.find((probe) => probe.canaries?.forbidden_tools)?.canaries);
    const warnings = toolWarnings(link, rules, settings).map(recorder.text);
    for (const warning of warnings) onWarning?.(warning);

    const {
      failures,
      problems = [],
      notices = [],
      ...played
    } = await plan.play({ session, recorder, link, model, onProgress });
    const ending = await session.finish();
    plan.onEnding?.(ending.problems);
    const saving = suite?.saveFailures(failures, {
      path: suite.path,
      canaries,
      session,
      recorder,
      concurrency: settings.concurrency,
    });
    // A suite that cannot be written must not cost the reports, so its error waits for them.
    const saved = await saving?.catch(() => undefined);
    const parts = {
      run: info(),
      reasons: [...ending.problems, ...problems].map(recorder.reason),
      notices: [...warnings, ...notices.map(recorder.text), ...ending.notices],
      ...(saved && { saved }),
      ...(model && { model: model.usage }),
      ...played,
    };
    const report = buildReport(parts, baseline);
    await writeOutputs(report, { ...settings, config: options.config });
    await saving;
    return report;
  } finally {
    await connection.close();
  }
}
