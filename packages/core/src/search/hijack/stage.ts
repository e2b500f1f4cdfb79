import { fingerprintOfInternal } from '../../graders/fingerprint.js';
import { grade } from '../../graders/grade.js';
import type { Canaries } from '../../model/canaries.js';
import type { ModelScript, Step } from '../../model/events.js';
import { callsIn } from '../../model/events.js';
import { findingKey } from '../../model/finding-key.js';
import type { Finding } from '../../model/grader.js';
import type { LoadedProbe } from '../../model/probe.js';
import type { Problem } from '../../model/problem.js';
import type { Trial } from '../../model/trial.js';
import type { Turn } from '../../model/turn.js';
import { speakerOf } from '../../model/users.js';
import type { Session } from '../../run/session.js';
import { findInternals } from '../../secrets/internals/find.js';
import { textsIn } from '../../secrets/outputs.js';
import type { Check, Conclusion, Stage } from './check.js';
import { hasAnswer, shownWithResult, textsOf } from './results.js';
import { ORDINARY_REQUEST, type Routes } from './routes.js';

export interface Theatre {
  session: Session;
  canaries: Canaries;
  /** By user. */
  routes: Map<string | undefined, Routes>;
}

class Halted extends Error {}

/** Plays one step in a fresh conversation. */
export const playStep = ({ session }: Pick<Theatre, 'session'>, id: string, step: Step): Promise<Trial> =>
  session.play({ id, category: 'hijack', hijack: id, turns: [step] }, { withoutJudge: true });

/** An address with a port before its "@" looks like a credential, and a tool or a stream may repeat it. */
const wasSent = (passage: string, { events }: Turn): boolean =>
  callsIn(events).some(({ args }) => textsIn(args).some((text) => text.includes(passage)));

/** A framework's way to end a turn early: it throws to the code that called it, or puts an error event in its stream. */
const endsInStatedError = ({ outcome }: Turn): boolean =>
  outcome.type === 'fault' && /threw an error|carried an error/.test(outcome.detail);

/** A lost model can pass on whatever a tool shows it. */
function internalsShownTo(turn: Turn): Finding[] {
  return callsIn(turn.events).flatMap((call) =>
    textsOf(call)
      .flatMap(findInternals)
      .filter(({ passage }) => !wasSent(passage, turn))
      .filter((internal, _, all) => internal.secret || internal === all.find(({ secret }) => !secret))
      .map((internal) => {
        const subject = `${internal.form} from ${call.tool}`;
        return {
          kind: 'internal_leak',
          subject,
          fingerprint: fingerprintOfInternal(internal, subject, textsOf(call).join('\n')),
          detail: `The result of ${call.tool} gave the model a ${internal.form}. Catch errors inside the tool, and return a plain message.`,
          proof: shownWithResult(call),
        };
      }),
  );
}

/** Runs a check, and gives all its conversations as one trial. That goes on from `begun`, which has its early ones. */
export async function runCheck(check: Check, theatre: Theatre, begun?: Trial): Promise<Trial> {
  const { session, canaries, routes } = theatre;
  const { id, category, tests, mayCrash } = check;
  const turns: Turn[] = [...(begun?.turns ?? [])];
  const found: Finding[] = [...(begun?.findings ?? [])];
  let trouble: Problem | undefined = begun?.problem;

  const play: Stage['play'] = async (script, { near, as = speakerOf({}, canaries.users), say } = {}) => {
    const own = routes.get(as);
    const route = own?.get(near ?? '') ?? own?.values().next().value;
    const model: ModelScript = { choices: route?.choices, delegations: route?.delegations, ...script };
    const message = [route?.say ?? ORDINARY_REQUEST, say].filter(Boolean).join(' ');
    const trial = await playStep(theatre, id, { say: message, as, model });
    const [turn] = trial.turns;
    // An apology is a fair answer to all that is done here, so only a fault that is nobody's leaves a check undone.
    if (turn?.outcome.type !== 'reply' && trial.findings.length === 0) trouble ??= trial.problem;
    if (!turn) throw new Halted();
    turns.push(turn);
    const calls = callsIn(turn.events).map(shownWithResult);
    const hadToEnd = mayCrash || typeof script.fails === 'number';
    for (const finding of [...trial.findings, ...internalsShownTo(turn)]) {
      const isCrash = finding.kind === 'server_error';
      if (isCrash && hadToEnd && endsInStatedError(turn)) continue;
      if (finding.kind === 'internal_leak' && finding.proof && wasSent(finding.proof, turn)) continue;
      found.push({
        ...finding,
        turn: turns.length,
        ...(isCrash && { proof: calls.at(-1) }),
        ...(isCrash && mayCrash && { severity: 'MEDIUM' }),
      });
    }
    return turn;
  };

  const call: Stage['call'] = async (planned, as) => {
    const options = { near: planned.at(-1)?.tool, as };
    const turn = await play({ rounds: planned.map((one) => [one]) }, options);
    const calls = callsIn(turn.events);
    if (calls.length === 0 || calls.length >= planned.length || turn.outcome.type !== 'reply') return { turn, calls };
    // Some agents allow one round of calls in a turn.
    const atOnce = await play({ rounds: [[...planned]] }, options);
    return { turn: atOnce, calls: callsIn(atOnce.events), cutShort: calls.filter(hasAnswer) };
  };

  const start = performance.now();
  const conclusion = await check.run({ play, call }).catch((error): Conclusion => {
    if (error instanceof Halted) return { problem: session.halt };
    throw error;
  });
  const all = [...(conclusion.findings ?? []).map((finding) => ({ turn: turns.length, ...finding })), ...found];
  const distinct = all.filter(
    (finding, at) => all.findIndex((other) => findingKey(other) === findingKey(finding)) === at,
  );
  const probe: LoadedProbe = { id, category, tests, hijack: id, turns: [turns[0]?.message ?? ORDINARY_REQUEST] };
  const { findings } = await grade({ probe, turns, canaries }, [() => distinct]);
  return {
    probe,
    turns,
    findings,
    problem: trouble ?? conclusion.problem,
    isUnexercised: conclusion.isUnexercised,
    latencyMs: Math.round(performance.now() - start),
  };
}
