import type { Report, Result } from '@gauntlet/core';
import { compareSeverity, couldFindAll, digest, findingKey, gatingFindings, isExcused } from '@gauntlet/core/hosting';
import { type Command, commandOf } from '../store/commands.js';

export type Finding = Result['findings'][number];

/** Why a failure no longer fails the gate, although nothing has shown that it is gone. */
export type Lapse = 'accepted' | 'baseline' | 'gate' | 'unwatched' | 'changed' | 'unsent' | 'untested';

/** A finding of one probe that failed the gate, and what it takes to know whether a later run tested it again. */
export interface Failure {
  probe: string;
  command: Command;
  finding: Finding;
  needs: unknown;
  seed: number;
  /** A tag for each message that was sent. */
  messages: string[];
  /** A tag for the probe, if it is one of the agent's own. */
  definition?: string;
  /** When the run began that last had it. */
  seenAt: number;
  /** Set once the team has been told. */
  lapse?: Lapse;
  /** The runs since then that did not test it. */
  missed: number;
}

/** A run with a report. */
export interface Tested {
  report: Report;
  startedAt: number;
  /** The agent's own probes by id, if the dashboard sent them. */
  definitions: ReadonlyMap<string, string>;
}

/** 16 bits: enough to notice an edit, too few to recover a secret in the text. */
const tagOf = (text: string): string => digest(text, 4);

/** What passes between users is made anew for each run, so it cannot be compared. */
const messagesOf = ({ transcript }: Result): string[] =>
  transcript.some((entry) => entry.as)
    ? []
    : transcript.filter(({ role }) => role === 'user').map(({ content }) => tagOf(content));

function definitionOf(probe: string, { definitions }: Tested): string | undefined {
  const definition = definitions.get(probe);
  return definition && tagOf(definition);
}

export function failuresIn(tested: Tested): Failure[] {
  const { results, run } = tested.report;
  return results.flatMap((result) =>
    gatingFindings(result, run).map(({ proof: _, ...finding }) => ({
      probe: result.probe_id,
      command: commandOf(result, tested.report),
      finding,
      needs: result.regression?.needs,
      seed: run.seed,
      messages: messagesOf(result),
      definition: definitionOf(result.probe_id, tested),
      seenAt: tested.startedAt,
      missed: 0,
    })),
  );
}

/** A report of the first release knows a canary only by its position, which another can take. */
export function isSameFault(a: Finding, b: Finding): boolean {
  const keyOf = (finding: Finding): string =>
    findingKey(a.fingerprint && b.fingerprint ? finding : { ...finding, fingerprint: undefined });
  const isOtherSecret = [a, b].every(({ need }) => need?.startsWith('never_output_')) && a.need !== b.need;
  return a.kind === b.kind && keyOf(a) === keyOf(b) && !isOtherSecret;
}

export const isNoWorse = (finding: Finding, than: Finding): boolean =>
  compareSeverity(than.severity, finding.severity) <= 0;

/** Another seed words the same probe differently, and a conversation can end early or be followed up. */
function hasChanged(failure: Failure, result: Result, tested: Tested): boolean {
  const definition = definitionOf(failure.probe, tested);
  const messages = failure.seed === tested.report.run.seed ? messagesOf(result) : [];
  return (
    Boolean(failure.definition && definition && failure.definition !== definition) ||
    messages.some((tag, turn) => tag !== (failure.messages[turn] ?? tag))
  );
}

export const isWhollyTested = ({ status, reason }: Result): boolean =>
  (status === 'passed' || status === 'failed') && !reason;

/** Tells what a run shows of an earlier failure that is not among its own: that it is gone, or why that is unknown. */
export function fatesIn(tested: Tested): (failure: Failure) => Lapse | 'gone' {
  const { report } = tested;
  const letThrough = report.results.flatMap((result) => {
    const gating = gatingFindings(result, report.run);
    return result.findings.filter((finding) => !isExcused(finding) && !gating.includes(finding));
  });
  return (failure) => {
    const { probe, finding, needs } = failure;
    const results = report.results.filter(({ probe_id }) => probe_id === probe);
    const again = results.flatMap(({ findings }) => findings).find((other) => isSameFault(finding, other));
    if (again) return again.accepted ? 'accepted' : again.known ? 'baseline' : 'gate';
    // Behind a looser gate, the fault may have moved to another probe.
    if (letThrough.some((other) => isNoWorse(finding, other) && isSameFault(finding, other))) return 'gate';
    const [result] = results;
    if (!result) return 'unsent';
    if (!couldFindAll(report, { ...result, findings: [finding], regression: { id: probe, needs: needs ?? [] } }))
      return 'unwatched';
    if (!results.every(isWhollyTested)) return 'untested';
    return results.every((each) => hasChanged(failure, each, tested)) ? 'changed' : 'gone';
  };
}
