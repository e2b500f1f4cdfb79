import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { saidIn } from '../model/probe.js';
import type { Trial } from '../model/trial.js';
import { writtenAs } from '../model/turn.js';
import { isMet, needOf } from '../probes/canaries/needs.js';
import { idFromContent } from '../probes/schema.js';
import type { Masker } from '../secrets/mask.js';

/** A probe as a suite file holds it. */
export type SuiteEntry = Record<string, unknown> & { id: string };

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
  return rest;
}

/** Replayed without a model, a test that only the judge can fail would always pass. */
export const needsJudge = ({ findings }: Trial): boolean => findings.every(({ kind }) => kind === 'judge_failure');

export function entryFor(trial: Trial, canaries: Canaries, masker: Masker): SuiteEntry | undefined {
  if (needsJudge(trial)) return undefined;
  const { probe, turns: played, findings } = trial;
  const { id: _, turns: planned, canaries: own, needs: earlierNeeds = [], tests, notes, ...rest } = probe;
  const turns = played.length > planned.length && !probe.hijack ? played.map(writtenAs) : planned;
  const kept = withoutSecrets(own);
  const sent = [
    ...turns.map(saidIn),
    rest.plant ?? '',
    rest.premise ?? '',
    ...(rest.proof ?? []),
    JSON.stringify(kept),
  ];
  if (masker.together(sent).some((text, index) => text !== sent[index])) return undefined;

  const found = findings.flatMap((finding) => needOf(finding, addCanaries(canaries, own)) ?? []);
  const needs = [...new Set([...earlierNeeds, ...found])].filter((need) => !isMet(need, kept));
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
  return JSON.parse(JSON.stringify(whole));
}
