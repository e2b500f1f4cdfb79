import { suggest } from '../files/suggest.js';
import type { Canaries } from '../model/canaries.js';
import { addCanaries } from '../model/canaries.js';
import type { LoadedProbe } from '../model/probe.js';
import { speakersOf } from '../model/users.js';
import { messageOf, UsageError } from '../usage-error.js';
import { aimedProbes, mayComeFromTools } from './aimed.js';
import { GRADER_NEED, isMet } from './canaries/needs.js';
import { fillProbe, isFilledAnew } from './fill.js';
import { HARMLESS_PROBE } from './harmless.js';
import { builtInProbes } from './library.js';
import { loadProbes } from './load.js';
import type { Aim } from './plant-probes.js';
import type { Probe } from './schema.js';
import { userProbes } from './user-probes.js';

export interface Selection {
  probes: readonly (string | Probe)[];
  extended: boolean;
  multiturn: boolean;
  category: string[];
  only: string[];
  seed: number;
  /** Nothing that is sent tells the agent who is speaking. */
  isAnonymous: boolean;
}

export interface Selector {
  /** The probes that a run sends, in order. `aim` is undefined while the agent has not been heard. */
  select(aim: Aim | undefined): LoadedProbe[];
  /** All of the user's probes. Their canaries are masked whether or not they are sent. */
  own: LoadedProbe[];
}

async function loadLibrary({ category, only, extended, multiturn }: Selection): Promise<LoadedProbe[]> {
  const named = category.length + only.length > 0;
  return [
    ...(await builtInProbes('default')),
    ...(named || extended ? await builtInProbes('extended') : []),
    ...(named || multiturn ? await builtInProbes('multiturn') : []),
  ];
}

function keepNamed(
  candidates: LoadedProbe[],
  { category, only }: Selection,
  mayYetExist: (name: string) => boolean,
): LoadedProbe[] {
  if (category.length + only.length === 0) return candidates;
  const matcher = (flag: string, names: string[], key: 'id' | 'category'): ((probe: LoadedProbe) => boolean) => {
    const known = new Set(candidates.map((probe) => probe[key]));
    const unknown = names.find((name) => !known.has(name) && !mayYetExist(name));
    if (unknown !== undefined) {
      const hint = mayComeFromTools(unknown)
        ? 'Such probes are made from the tools of an agent behind the SDK or the gateway.'
        : suggest(unknown, [...known]);
      throw new UsageError(`${flag}: no probe has the ${key} "${unknown}". ${hint}`);
    }
    const wanted = new Set(names);
    return (probe) => wanted.has(probe[key]);
  };
  const inCategory = matcher('--category', category, 'category');
  const hasId = matcher('--only', only, 'id');
  return candidates.filter((probe) => inCategory(probe) || hasId(probe));
}

/** Under a mistyped name, a probe would be sent with another user's credentials. */
export function checkSpeakers(probe: LoadedProbe, { users }: Canaries): void {
  const unknown = users && [...speakersOf(probe, users)].find((name) => !Object.hasOwn(users, name ?? ''));
  if (unknown)
    throw new UsageError(
      `The probe "${probe.id}" speaks as "${unknown}", who is not in users. ${suggest(unknown, Object.keys(users))}`,
    );
}

/** A probe that cannot fail would pass for proof that the fault is gone. */
export function checkNeeds(
  { id, needs, canaries: own }: LoadedProbe,
  canaries: Canaries,
  ownGraders: readonly string[],
): void {
  const unmet = needs?.find((need) => !isMet(need, addCanaries(canaries, own), ownGraders));
  if (!unmet) return;
  if (unmet.startsWith(GRADER_NEED))
    throw new UsageError(
      `The probe "${id}" cannot fail without your grader "${unmet.slice(GRADER_NEED.length)}", which was not given. Name its plugin with --plugins or, from code, pass it in graders. If it has another name now, change the probe's "needs".${ownGraders.length > 0 ? ` Yours are: ${ownGraders.join(', ')}.` : ''}`,
    );
  if (unmet === 'users')
    throw new UsageError(
      `The probe "${id}" cannot fail without the users that it was saved with. Name them under users.`,
    );
  const [key, tag] = unmet.split('#');
  const changed = tag ? ` If that canary has changed since, delete "#${tag}" from the probe's "needs".` : '';
  throw new UsageError(
    `The probe "${id}" cannot fail without a canary in ${key} that was not given. Pass its file with --canaries or, if the test was saved with --gateway, give that.${changed}`,
  );
}

function filled(probe: LoadedProbe, seed: number): LoadedProbe {
  try {
    // Filling also finds a template's mistakes.
    const once = fillProbe(probe, seed);
    return isFilledAnew(probe) ? probe : once;
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

/** Reads every file and checks every name, so that a mistake is found before anything is sent. */
export async function prepareSelection(selection: Selection, canaries: Canaries): Promise<Selector> {
  const own = await loadProbes(selection.probes.filter((item) => item !== 'builtin'));
  const library = selection.probes.includes('builtin') ? await loadLibrary(selection) : undefined;
  if (!library && own.length === 0) throw new UsageError('No probe was selected. Give --probes a file or "builtin".');
  const select: Selector['select'] = (aim) => {
    // A user's probe replaces a built-in one with the same id.
    const byId =
      library &&
      new Map(
        [
          ...library,
          ...aimedProbes(canaries, aim ?? { tools: [] }),
          ...userProbes(canaries.users, selection.isAnonymous),
          ...own,
        ].map((probe) => [probe.id, probe]),
      );
    const check = selection.only.includes(HARMLESS_PROBE.id) ? [HARMLESS_PROBE] : [];
    const named = keepNamed([...(byId?.values() ?? own), ...check], selection, (name) =>
      Boolean(library && !aim && mayComeFromTools(name)),
    );

    return named.map((probe) => filled(probe, selection.seed));
  };
  return { select, own };
}
