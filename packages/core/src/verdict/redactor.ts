import { channel } from 'node:diagnostics_channel';
import type { Canaries } from '../model/canaries.js';
import { addCanaries, hasSecrets } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import type { Problem } from '../model/problem.js';
import type { Trial } from '../model/trial.js';
import type { Turn } from '../model/turn.js';
import { createOutputMasker } from '../secrets/environment.js';
import { isOrdinary } from '../secrets/harmless.js';
import type { Credentials } from '../secrets/issued.js';
import { createMasker, type Masker } from '../secrets/mask.js';
import { createInternalsMasking } from '../secrets/mask-internals.js';
import { type Mask, maskForTrial } from '../secrets/mask-turns.js';
import { mapFlagValues, shellTemplate } from '../shell.js';
import { entryFor, WITHHELD, type Written } from './regression.js';
import type { Reason, Result } from './report.js';
import { reasonOf, resultOf } from './result.js';

/** One probe's secret can come out in another's reply. Past this many, each probe masks only its own. */
const SHARED_PROBE_CANARIES = 200;

/** Each run's `Mask` is published here, for whoever prints what an agent's module or a plugin wrote. */
export const masks = channel('gauntlet:mask');

const FREE_TEXT_FLAGS = ['describe', 'goal', 'body', 'auth-command'];

/**
 * A mask would be sent as it stands, so a value that still holds a secret becomes a variable that must be set.
 * Only free text is searched in full: a pattern for four digits is not meant for the seed or the port.
 */
function commandMask(canaries: Canaries, credentials: readonly string[]): Mask {
  const all = createMasker({ canaries });
  const literal = createMasker({ canaries: { never_output_substrings: canaries.never_output_substrings } });
  const holdsSecret = (word: string, flag: string): boolean =>
    FREE_TEXT_FLAGS.includes(flag)
      ? all.text(word) !== word ||
        credentials.some((value) => !isOrdinary(value) && value.length > 7 && word.includes(value))
      : literal.text(word) !== word;
  return (command) => {
    let count = 0;
    return mapFlagValues(command, (word, flag) =>
      holdsSecret(word, flag)
        ? shellTemplate([{ name: `GAUNTLET_REPLAY_${++count}`, standsFor: `the whole value of --${flag}` }])
        : word,
    );
  };
}

export interface RedactorOptions {
  canaries: Canaries;
  /** The user's probes, for their canaries. */
  probes: readonly LoadedProbe[];
  credentials: Readonly<Credentials>;
  reveal: boolean;
  replay?: (trial: Trial) => string | undefined;
}

/** The one way from raw trials to anything that leaves the process. */
export interface Redactor {
  result(trial: Trial): Result;
  /** A password may stand bare in one result, and be known for one only from a later probe. */
  again(result: Result): Result;
  reason(problem: Problem): Reason;
  text: Mask;
  /** These two mask even with `reveal`: they are for what goes to a model. */
  hiding: Mask;
  hidingIn(conversation: { probe: LoadedProbe; turns: readonly Turn[] }): Mask;
  /** A failed trial as a regression test. */
  entry(trial: Trial): Written;
}

export function createRedactor({ canaries, probes, credentials, reveal, replay }: RedactorOptions): Redactor {
  const secretsOf = (probe?: LoadedProbe): Canaries | undefined =>
    probe?.canaries && hasSecrets(probe.canaries) ? probe.canaries : undefined;
  const distinct = new Map(probes.flatMap((probe) => secretsOf(probe) ?? []).map((own) => [JSON.stringify(own), own]));
  const shared = [...distinct.values()]
    .slice(0, SHARED_PROBE_CANARIES)
    .reduce((all, own) => addCanaries(own, all), canaries);

  const maskerOf = (hidden: Canaries): Masker =>
    createOutputMasker({ canaries: hidden, credentials }, shared.never_output_substrings);
  // A token can be replaced during the run, and the list then grows.
  let cached = { count: -1, hiding: maskerOf({}), revealing: maskerOf({}) };
  function maskerFor(probe: LoadedProbe | undefined, revealing: boolean): Masker {
    if (cached.count !== credentials.length)
      cached = { count: credentials.length, hiding: maskerOf(shared), revealing: maskerOf({}) };
    if (revealing) return cached.revealing;
    return secretsOf(probe) ? maskerOf(addCanaries(shared, secretsOf(probe))) : cached.hiding;
  }

  const ofCanaries = createMasker({ canaries: shared });
  const internals = createInternalsMasking((secret) => ofCanaries.text(secret) === '[canary]');

  const text: Mask = (plain) => internals.over(maskerFor(undefined, reveal)).text(plain);
  const entry: Redactor['entry'] = (trial) =>
    entryFor(trial, canaries, internals.over(maskerFor(trial.probe, false), trial));
  masks.publish(text);
  const maskCommand = commandMask(reveal ? {} : shared, credentials);
  return {
    text,
    entry,
    again(result) {
      const { probe, agent_response, transcript, trace, findings, regression } = result;
      if (regression && JSON.stringify(internals.again(regression)) !== JSON.stringify(regression)) {
        delete result.regression;
        result.regression_withheld = WITHHELD.message;
      }
      return Object.assign(result, internals.again({ probe, agent_response, transcript, trace, findings }));
    },
    reason: (problem) => reasonOf(problem, text),
    hiding: (plain) => internals.over(maskerFor(undefined, false)).text(plain),
    hidingIn: ({ probe, turns }) => maskForTrial({ turns }, internals.over(maskerFor(probe, false), { probe, turns })),
    result(trial) {
      const result = resultOf(trial, maskForTrial(trial, internals.over(maskerFor(trial.probe, reveal), trial)));
      if (result.status !== 'failed') return result;
      const command = replay?.(trial);
      return Object.assign(result, command && { replay: maskCommand(command) }, entry(trial));
    },
  };
}
