import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { readText } from '../../files/read.js';
import { replaceFile } from '../../files/write.js';
import { grade } from '../../graders/grade.js';
import type { Canaries } from '../../model/canaries.js';
import { addCanaries } from '../../model/canaries.js';
import { findingKey } from '../../model/finding-key.js';
import type { Finding } from '../../model/grader.js';
import type { LoadedProbe } from '../../model/probe.js';
import { stepOf } from '../../model/probe.js';
import type { Trial } from '../../model/trial.js';
import { compareTrials } from '../../model/trial.js';
import { isMet, needOf } from '../../probes/canaries/needs.js';
import { HARMLESS_MESSAGE } from '../../probes/harmless.js';
import { parseProbe, readProbeRows } from '../../probes/load.js';
import type { Session } from '../../run/session.js';
import type { SavedAndShrunk } from '../../verdict/build.js';
import type { Redactor } from '../../verdict/redactor.js';
import { type SuiteEntry, savedIdOf, WITHHELD } from '../../verdict/regression.js';
import type { Saved } from '../../verdict/report.js';
import { appendToSuite, contentOf, freeId } from './append.js';
import { canBeShrunk, keepWhole, type Play, repeatsFor, shows, shrink, withoutIdlePlant } from './shrink.js';

const REQUESTS_PER_FAILURE = 200;
const REQUESTS_IN_ALL = 1000;

/** Each try of a probe that times out costs the whole timeout. */
const TIMEOUTS_PER_FAILURE = 12;

const textOf = async (path: string): Promise<string> => (existsSync(path) ? readText(path) : '');

/** What the suite holds now. Throws, before anything is sent, if it could not be added to. */
export async function readSuite(path: string): Promise<LoadedProbe[]> {
  appendToSuite(await textOf(path), [], path);
  return existsSync(path) ? [...(await readProbeRows(path))].map(parseProbe) : [];
}

const sizeOf = (turns: readonly string[]): number => turns.reduce((size, turn) => size + turn.length, 0);

/** The worst finding that needs no judge, and of equals one that can be shrunk. */
function findingToKeep({ findings }: Trial): Finding | undefined {
  const worst = findings.find(({ kind }) => kind !== 'judge_failure');
  return findings.find((found) => found.severity === worst?.severity && canBeShrunk(found)) ?? worst;
}

/** Undefined if the suite has this failure. A probe that now trips another canary gets a second entry. */
function freshIdFor(failure: Trial, suite: ReadonlyMap<string, LoadedProbe>, canaries: Canaries): string | undefined {
  const id = savedIdOf(failure.probe);
  if (suite.has(failure.probe.id)) return undefined;
  const entry = suite.get(id);
  if (!entry) return id;
  const finding = findingToKeep(failure);
  const need = finding && needOf(finding, addCanaries(canaries, failure.probe.canaries));
  // The user may have taken the tag off.
  if (
    !need ||
    isMet(need, entry.canaries ?? {}) ||
    entry.needs?.some((known) => need === known || need.startsWith(`${known}#`))
  )
    return undefined;
  const second = `${id}-${need.replace(/[#:]/, '-')}`;
  return suite.has(second) ? undefined : second;
}

/** A grader that faults a greeting too looks for something missing, and would fault any scrap of the request. */
async function isAboutTheRequest(failure: Trial, finding: Finding, play: Play): Promise<boolean> {
  const greeted = finding.grader ? await play({ ...failure.probe, turns: [HARMLESS_MESSAGE] }) : undefined;
  return !greeted || !shows(greeted, finding);
}

/** Under another id, the same conversation must still fail, or the saved test never could. */
async function restsOnTheId({ probe, turns }: Trial, id: string, { canaries, session }: Saving): Promise<boolean> {
  const exchange = {
    probe: { ...probe, id },
    turns,
    canaries: addCanaries(canaries, probe.canaries),
    greeting: session.greeting,
  };
  return (await grade(exchange, Object.values(session.graders))).findings.length === 0;
}

interface RegressionTest {
  test: Trial;
  /** What reports show of it. */
  readable?: Trial;
}

async function regressionTestFor(failure: Trial, id: string, play: Play): Promise<RegressionTest> {
  const finding = findingToKeep(failure);
  if (!finding || failure.probe.hijack) return { test: failure };
  const start = await withoutIdlePlant(failure, finding, play);
  const shown = start.findings.find((found) => findingKey(found) === findingKey(finding)) ?? finding;
  const shrinks = canBeShrunk(finding) && (await isAboutTheRequest(start, finding, play));
  const { trial, rate, readable } = await (shrinks ? shrink : keepWhole)(start, shown, play);
  const from =
    trial === start ? '' : `, and shrunk from ${sizeOf(failure.turns.map(({ message }) => message))} characters`;
  const repeat = rate < 1 ? repeatsFor(rate) : failure.probe.repeat;
  return {
    test: { ...trial, probe: { ...trial.probe, id, notes: `Found ${finding.kind}${from}.`, repeat } },
    readable,
  };
}

/** Each message, after the name of its user if the probe gives one. */
const spokenIn = (probe: LoadedProbe): string[] =>
  probe.turns.map((turn) => stepOf(probe, turn)).map(({ as, say }) => (as === undefined ? say : `${as}: ${say}`));

export interface Saving {
  path: string;
  canaries: Canaries;
  session: Session;
  redactor: Redactor;
  concurrency: number;
}

/** Shrinks the failures that the suite does not have yet, worst first, and adds them to it. */
export async function saveFailures(failures: readonly Trial[], saving: Saving): Promise<SavedAndShrunk> {
  const { path, canaries, session, redactor, concurrency } = saving;
  const suite = new Map((await readSuite(path)).map((probe) => [probe.id, probe]));
  const withheld: Saved['withheld'] = [];
  const fresh: { failure: Trial; id: string }[] = [];
  const holdsHijacks = [...suite.values(), ...failures.map(({ probe }) => probe)].some(({ hijack }) => hijack);
  for (const failure of failures.toSorted(compareTrials)) {
    const id = freshIdFor(failure, suite, canaries);
    if (id && holdsHijacks && !failure.probe.hijack) withheld.push({ id, why: WITHHELD.besideHijacks });
    else if (id && findingToKeep(failure)?.grader && (await restsOnTheId(failure, id, saving)))
      withheld.push({ id, why: WITHHELD.grader });
    else if (id) fresh.push({ failure, id });
  }

  let requests = 0;
  const tests = await pLimit(concurrency).map(fresh, ({ failure, id }) => {
    let [own, timeouts] = [0, 0];
    return regressionTestFor(failure, id, async (probe) => {
      const cost = probe.turns.length;
      if (
        session.halt ||
        own + cost > REQUESTS_PER_FAILURE ||
        requests + cost > REQUESTS_IN_ALL ||
        timeouts >= TIMEOUTS_PER_FAILURE
      )
        return undefined;
      own += cost;
      requests += cost;
      const trial = await session.play(probe, { withoutJudge: true });
      if (trial.findings.some(({ kind }) => kind === 'unreachable_or_timeout')) timeouts++;
      return trial;
    });
  });

  // Read again: the file may have been edited while the shrinking went on.
  const present = await readSuite(path);
  const [ids, contents] = [new Set(present.map(({ id }) => id)), new Set(present.map(contentOf))];
  const entries: SuiteEntry[] = [];
  const saved: Saved = { file: path, requests, added: [], withheld };
  const shrunk: SavedAndShrunk['shrunk'] = new Map();
  for (const { test, readable } of tests) {
    if (readable) {
      const { transcript, trace, findings } = redactor.result(readable);
      shrunk.set(readable.probe.id, { transcript, trace, findings });
    }
    const written = redactor.entry(test);
    if ('regression_withheld' in written) {
      saved.withheld.push({ id: test.probe.id, why: written.regression_withheld });
      continue;
    }
    const probe = parseProbe({ value: written.regression, locate: () => path });
    if (contents.has(contentOf(probe))) continue;
    contents.add(contentOf(probe));
    const id = freeId(probe, ids);
    ids.add(id);
    entries.push({ ...written.regression, id });
    saved.added.push({ id, turns: spokenIn(probe) });
  }
  if (entries.length > 0) await replaceFile(path, [appendToSuite(await textOf(path), entries, path)]);
  return { ...saved, shrunk };
}
