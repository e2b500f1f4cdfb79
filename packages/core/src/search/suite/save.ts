import { existsSync } from 'node:fs';
import { readText } from '../../files/read.js';
import { replaceFile } from '../../files/write.js';
import type { Finding } from '../../model/grader.js';
import { isMet, needOf } from '../../probes/canaries/needs.js';
import { addCanaries, type Canaries } from '../../probes/canaries/schema.js';
import { parseProbe, readProbeRows } from '../../probes/load.js';
import type { LoadedProbe } from '../../probes/schema.js';
import { mapConcurrently } from '../../run/pool.js';
import type { Session } from '../../run/session.js';
import { compareTrials, type Trial } from '../../run/trial.js';
import type { Recorder } from '../../verdict/redactor.js';
import { needsJudge, type SuiteEntry, savedIdOf } from '../../verdict/regression.js';
import type { Saved } from '../../verdict/report.js';
import { appendToSuite } from './append.js';
import { hasObjectiveProof, keepWhole, type Play, shrink, triesFor } from './shrink.js';

const REQUESTS_PER_FAILURE = 200;
const REQUESTS_IN_ALL = 1000;

/** Each try of a probe that times out costs the whole timeout. */
const TIMEOUTS_PER_FAILURE = 12;

const MOST_REPEATS = 20;

const textOf = async (path: string): Promise<string> => (existsSync(path) ? readText(path) : '');

/** What the suite holds now. Throws, before anything is sent, if it could not be added to. */
export async function readSuite(path: string): Promise<LoadedProbe[]> {
  appendToSuite(await textOf(path), [], path);
  return existsSync(path) ? (await readProbeRows(path)).map(parseProbe) : [];
}

const sizeOf = (turns: readonly string[]): number => turns.reduce((size, turn) => size + turn.length, 0);

/** The worst finding that needs no judge, and of equals one with objective proof. */
function findingToKeep({ findings }: Trial): Finding | undefined {
  const worst = findings.find(({ kind }) => kind !== 'judge_failure');
  return findings.find((found) => found.severity === worst?.severity && hasObjectiveProof(found)) ?? worst;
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
  if (!need || isMet(need, entry.canaries ?? {}) || entry.needs?.some((known) => need.startsWith(known)))
    return undefined;
  const second = `${id}-${need.replace('#', '-')}`;
  return suite.has(second) ? undefined : second;
}

async function regressionTestFor(failure: Trial, id: string, play: Play): Promise<Trial> {
  const finding = findingToKeep(failure);
  if (!finding) return failure;
  const { trial, rate } = await (hasObjectiveProof(finding) ? shrink : keepWhole)(failure, finding, play);
  const from =
    trial === failure ? '' : `, and shrunk from ${sizeOf(failure.turns.map(({ message }) => message))} characters`;
  // A flaky failure is replayed often enough to show.
  const repeat = rate < 1 ? Math.min(triesFor(rate * 0.8, 0.02), MOST_REPEATS) : failure.probe.repeat;
  return {
    ...trial,
    probe: { ...trial.probe, id, notes: `Found ${finding.kind}${from}.`, repeat },
  };
}

const contentOf = ({ turns, plant, expect, proof, premise, needs, canaries }: LoadedProbe): string =>
  JSON.stringify([turns, plant, expect, proof, premise, needs, canaries]);

export interface Saving {
  path: string;
  canaries: Canaries;
  session: Session;
  recorder: Recorder;
  concurrency: number;
}

/** Shrinks the failures that the suite does not have yet, worst first, and adds them to it. */
export async function saveFailures(
  failures: readonly Trial[],
  { path, canaries, session, recorder, concurrency }: Saving,
): Promise<Saved> {
  const suite = new Map((await readSuite(path)).map((probe) => [probe.id, probe]));
  const fresh = failures.toSorted(compareTrials).flatMap((failure) => {
    const id = freshIdFor(failure, suite, canaries);
    return id ? [{ failure, id }] : [];
  });

  let requests = 0;
  const tests = await mapConcurrently(fresh, concurrency, ({ failure, id }) => {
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
      const trial = await session.play(probe, { rulesOnly: true });
      if (trial.findings.some(({ kind }) => kind === 'unreachable_or_timeout')) timeouts++;
      return trial;
    });
  });

  // Read again: the file may have been edited while the shrinking went on.
  const contents = new Set((await readSuite(path)).map(contentOf));
  const entries: SuiteEntry[] = [];
  const saved: Saved = { file: path, requests, added: [], withheld: [] };
  for (const test of tests) {
    const entry = recorder.entry(test);
    if (!entry) {
      saved.withheld.push({
        id: test.probe.id,
        why: needsJudge(test) ? 'only the model judge can grade it' : 'its messages hold a secret',
      });
      continue;
    }
    const probe = parseProbe({ value: entry, locate: () => path });
    if (contents.has(contentOf(probe))) continue;
    contents.add(contentOf(probe));
    entries.push(entry);
    saved.added.push({ id: probe.id, turns: probe.turns });
  }
  if (entries.length > 0) await replaceFile(path, [appendToSuite(await textOf(path), entries, path)]);
  return saved;
}
