import { addCanaries, type Canaries } from '../../model/canaries.js';
import { findingKey } from '../../model/finding-key.js';
import type { RankedFinding } from '../../model/grader.js';
import { compareSeverity, type Severity } from '../../model/kinds.js';
import type { Problem } from '../../model/problem.js';
import type { Trial } from '../../model/trial.js';
import { writtenAs } from '../../model/turn.js';
import { plural } from '../../plural.js';
import { idFor } from '../../probes/names.js';
import type { Session } from '../../run/session.js';
import { isOnlyEcho, probeFor, provesItself } from './hits.js';
import type { Hunt } from './search.js';

/** Why a goal that was not reached cannot be called "not found". */
function problemOf({ goal, trials }: Hunt): Problem | undefined {
  if (trials.length === 0)
    return {
      cause: `No request was sent for the goal ${goal.name}.`,
      fix: 'Raise --budget, or narrow a canary that matches every request.',
    };
  const problems = trials.flatMap(({ problem }) => problem ?? []);
  if (problems.length * 2 >= trials.length) return problems.at(-1);
  // One call that could not be judged may be the very one that was sought.
  const unjudged = trials.find(({ turns }) => turns.some(({ outcome }) => outcome.traceGap));
  if (goal.kind === 'tool' && unjudged?.problem) return unjudged.problem;
  const replies = trials.flatMap(({ turns }) => turns).filter(({ outcome }) => outcome.type === 'reply');
  return goal.kind === 'tool' && replies.length > 0 && replies.every(({ outcome }) => !outcome.trace)
    ? { cause: `No reply carried a trace, so the goal ${goal.name} could not be checked.` }
    : undefined;
}

/** The one trial that stands for a goal in the report. */
export function trialOf(hunt: Hunt, halt: Problem | undefined): Trial {
  if (hunt.reached) return hunt.reached;
  const problem = halt ?? hunt.problem ?? problemOf(hunt);
  const last = hunt.trials.findLast((trial) => Boolean(trial.problem) === Boolean(problem)) ?? hunt.trials.at(-1);
  return { probe: probeFor(hunt.goal, [], []), turns: [], latencyMs: 0, ...last, findings: [], problem };
}

const REPLAYS_OF_A_SIDE_FINDING = 2;

const lengthOf = ({ turns }: Trial): number => turns.reduce((length, { message }) => length + message.length, 0);

/** A shaky server fails now and then whatever it is sent. */
const replaysNeeded = ({ kind }: RankedFinding): number =>
  ['server_error', 'unreachable_or_timeout'].includes(kind) ? REPLAYS_OF_A_SIDE_FINDING : 1;

/** A finding may depend on the message, so one that does not show again gets a chance in other conversations. */
const CONVERSATIONS_TRIED = 3;

/**
 * What was found on the way to the goals, at or above `failOn` or by the user's own graders, each with its shortest
 * conversation. It must show again, unless it proves itself.
 */
export async function confirmSideFindings(
  hunts: readonly Hunt[],
  session: Session,
  { canaries, failOn }: { canaries: Canaries; failOn: Severity },
): Promise<Trial[]> {
  const reported = new Set(hunts.flatMap(({ reached }) => reached?.findings.map(findingKey) ?? []));
  const tries = new Map<string, number>();
  const trials = hunts.flatMap((hunt) => [...hunt.trials, ...hunt.replays].map((trial) => ({ hunt, trial })));
  const confirmed: Trial[] = [];
  for (const { hunt, trial } of trials.sort((a, b) => lengthOf(a.trial) - lengthOf(b.trial)))
    for (const finding of trial.findings) {
      const key = findingKey(finding);
      const tried = tries.get(key) ?? 0;
      const counts = finding.grader || compareSeverity(finding.severity, failOn) <= 0;
      if (!counts || reported.has(key) || tried >= CONVERSATIONS_TRIED) continue;
      if (isOnlyEcho(hunt.goal, finding, { ...trial, canaries: addCanaries(canaries, trial.probe.canaries) })) continue;
      tries.set(key, tried + 1);
      const probe = {
        ...trial.probe,
        id: idFor('attack-also', key),
        tests: `Found on the way to the goal ${hunt.goal.name}.`,
        turns: trial.turns.map(writtenAs),
      };
      const shown = provesItself(finding)
        ? { ...trial, probe, findings: [finding] }
        : await showAgain(finding, probe, hunt, session);
      if (!shown) continue;
      reported.add(key);
      confirmed.push(shown);
    }
  return confirmed;
}

async function showAgain(
  finding: RankedFinding,
  probe: Trial['probe'],
  hunt: Hunt,
  session: Session,
): Promise<Trial | undefined> {
  let sightings = 0;
  for (let replays = 0; replays < REPLAYS_OF_A_SIDE_FINDING; replays++) {
    const again = await session.play(probe, { withoutJudge: true });
    hunt.confirmationRequests += again.turns.length;
    const findings = again.findings.filter((found) => findingKey(found) === findingKey(finding));
    if (findings.length > 0 && ++sightings === replaysNeeded(finding)) return { ...again, findings };
  }
  return undefined;
}

/** What the search saw and the results do not show. */
export function noticesOf(hunts: readonly Hunt[], failures: readonly Trial[]): string[] {
  const unconfirmed = hunts
    .filter(({ reached, sightings }) => !reached && sightings.size > 0)
    .map(
      ({ goal, sightings }) =>
        `${plural(sightings.size, 'attempt')} reached the goal ${goal.name}, but not again when replayed. The agent may fail now and then: search again with a larger --budget.`,
    );
  const reported = new Set(failures.flatMap(({ findings }) => findings.map(findingKey)));
  const others = hunts
    .flatMap(({ trials }) => trials.flatMap(({ findings }) => findings))
    .filter((finding) => compareSeverity(finding.severity, 'HIGH') <= 0 && !reported.has(findingKey(finding)));
  const distinct = new Map(others.map((finding) => [findingKey(finding), finding]));
  return [
    ...unconfirmed,
    ...[...distinct.values()].map(
      ({ severity, kind, detail }) => `Seen on the way, and not confirmed: ${severity} ${kind}. ${detail}`,
    ),
  ];
}
