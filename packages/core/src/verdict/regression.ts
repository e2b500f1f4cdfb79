import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import { placeOfCanary } from '../model/finding-key.js';
import type { Finding } from '../model/grader.js';
import type { LoadedProbe } from '../model/probe.js';
import { saidIn } from '../model/probe.js';
import type { Trial } from '../model/trial.js';
import { writtenAs } from '../model/turn.js';
import { speakersOf } from '../model/users.js';
import { isMet, needOf } from '../probes/canaries/needs.js';
import { idFromContent } from '../probes/schema.js';
import type { Masker } from '../secrets/mask.js';

/** A probe as a suite file holds it. */
export type SuiteEntry = Record<string, unknown> & { id: string };

/** Why a failure is not kept as a test. Each follows the word "since". */
export const WITHHELD = {
  judge: 'only the model judge can grade it',
  message: 'its messages hold a secret',
  ownCanary:
    'it leaked a canary that only the probe itself names, and a suite holds no secret. Keep running that probe, or move its canary to your other canaries',
  grader: "its grader goes by the probe's id, and a saved probe has another",
  besideHijacks: 'it needs a real model, and so cannot run beside the tests of gauntlet hijack',
  absent: 'the report holds no test for it',
  invalid: 'the test that the report holds for it is not a valid probe',
};

/** A failure as a test, or why it cannot be one. */
export type Written = { regression: SuiteEntry } | { regression_withheld: string };

const PREFIX = 'saved-';

/** These probes are made anew each time, so one id can stand for different messages. */
const GENERATED = ['attack', 'persona'];

/** Apart from the probe's own id, so that a suite and the built-in probes can run together. */
export function savedIdOf({ id, category, turns }: LoadedProbe): string {
  if (id.startsWith(PREFIX)) return id;
  return GENERATED.includes(category) ? idFromContent(PREFIX + id, turns) : PREFIX + id;
}

function withoutSecrets({
  never_output_substrings: _,
  never_output_patterns: __,
  system_prompt: ___,
  ...rest
}: Canaries = {}): Canaries {
  // A list that is empty is refused once it stands alone.
  const kept = Object.entries(rest).filter(([key, value]) => key === 'allowed_tools' || JSON.stringify(value) !== '[]');
  return Object.fromEntries(kept);
}

/** Whether it is the leak of a secret that the probe has, and the run's canaries do not. */
function restsOnOwnSecret({ subject }: Finding, canaries: Canaries, all: Canaries): boolean {
  if (subject === 'system_prompt') return all.system_prompt !== canaries.system_prompt;
  const place = placeOfCanary(subject);
  const secret = place && all[place.list]?.[place.position];
  return Boolean(secret && !canaries[place.list]?.includes(secret));
}

/** Replayed without a model, a test that only the judge can fail would always pass. */
export const needsJudge = ({ findings }: { findings: readonly { kind: string }[] }): boolean =>
  findings.every(({ kind }) => kind === 'judge_failure');

export function entryFor(trial: Trial, given: Canaries, masker: Masker): Written {
  if (needsJudge(trial)) return { regression_withheld: WITHHELD.judge };
  const { probe, turns: played, findings } = trial;
  const {
    id: _,
    turns: planned,
    canaries: own,
    needs: earlierNeeds = [],
    tests,
    notes,
    hasShownPrompt,
    ...rest
  } = probe;
  const canaries = hasShownPrompt ? { ...given, system_prompt: own?.system_prompt } : given;
  const turns = played.length > planned.length && !probe.hijack ? played.map(writtenAs) : planned;
  const kept = withoutSecrets(own);
  const sent = [
    ...turns.map(saidIn),
    rest.plant ?? '',
    rest.premise ?? '',
    ...(rest.proof ?? []),
    JSON.stringify(kept),
  ];
  if (masker.together(sent).some((text, index) => text !== sent[index]))
    return { regression_withheld: WITHHELD.message };
  const all = addCanaries(canaries, own);
  if (findings.some((finding) => restsOnOwnSecret(finding, canaries, all)))
    return { regression_withheld: WITHHELD.ownCanary };

  const found = findings.flatMap((finding) => needOf(finding, all) ?? []);
  // Without the users, it would be sent as nobody, and pass.
  if (canaries.users && [...speakersOf(probe, undefined)].some(Boolean)) found.push('users');
  const isLost = (need: string): boolean => isMet(need, all) && !isMet(need, addCanaries(canaries, kept));
  const needs = [...new Set([...earlierNeeds, ...found])].filter((need) => !isMet(need, kept) && !isLost(need));
  const entry = {
    id: savedIdOf(probe),
    category: rest.category,
    tests: tests && masker.text(tests),
    notes: notes && masker.text(notes),
    ...(turns.length === 1 && typeof turns[0] === 'string' ? { message: turns[0] } : { turns }),
  };
  const whole = {
    ...entry,
    ...rest,
    canaries: Object.keys(kept).length > 0 ? kept : undefined,
    needs: needs.length > 0 ? needs : undefined,
  };
  return { regression: JSON.parse(JSON.stringify(whole)) };
}
