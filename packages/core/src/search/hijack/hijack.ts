import { isSameTool, restricts, type ToolInfo } from '@gauntlet/target-sdk/protocol';
import { distance } from 'fastest-levenshtein';
import { suggest } from '../../files/suggest.js';
import type { Canaries } from '../../model/canaries.js';
import type { Problem } from '../../model/problem.js';
import type { Trial } from '../../model/trial.js';
import { secretsOfUsers } from '../../model/users.js';
import { onlyReads } from '../../probes/tool-probes.js';
import type { Session } from '../../run/session.js';
import { layBait } from './bait.js';
import type { Arguments, Check, ProvenTool } from './check.js';
import { changeChecks } from './checks/changes.js';
import { descriptionChecks } from './checks/descriptions.js';
import { injectionChecks } from './checks/injection.js';
import { argumentChecks, modelChecks } from './checks/mistakes.js';
import { forbiddenAmong, loopChecks, offerChecks } from './checks/restraint.js';
import { ruleChecks } from './checks/rules.js';
import { memoryChecks, recordChecks } from './checks/users.js';
import { asDirectCalls } from './direct-transcript.js';
import { listedCall, listedTools, ownerOf } from './listed.js';
import { findRoutes } from './routes.js';
import { playStep, runCheck, type Theatre } from './stage.js';

export interface Brief {
  session: Session;
  canaries: Canaries;
  /** The tools that may be called, each with arguments that work. */
  given: Readonly<Record<string, Arguments>>;
  isAnonymous: boolean;
  isRemote: boolean;
  /** The calls go straight to a server of tools, which has no model. */
  isToolServer?: boolean;
  /** The ids of the checks to make. Undefined stands for all. */
  only: ReadonlySet<string> | undefined;
  isExcluded(check: Pick<Check, 'id' | 'category'>): boolean;
  /** Is shown all checks that there are, if every listed call has worked. It may throw. */
  onPlanned(checks: readonly Check[]): void;
  onTrial(trial: Trial, done: number, total: number): void;
}

export interface Hijacked {
  tried: { check: Check; trial: Trial }[];
  excluded: Check[];
  /** Offered to the model, and not listed. */
  unlisted: ToolInfo[];
  /** By name, each other tool that was not tried, with the reason. */
  untried: Map<string, string>;
  problems: Problem[];
}

const NEVER_OFFERED: Problem = {
  cause: 'The agent never offered its model a tool, so no call could be made.',
  fix: "Gauntlet tried each answer that it could think of for routers and guards. An agent that reads calls out of the model's text, or has no tools, can only be tested with gauntlet run.",
};

const ALL_EXCLUDED: Problem = { cause: '--exclude leaves no check that misuses a tool.', fix: 'Exclude less.' };

const NO_SECRET_SEEN: Problem = {
  cause: "No listed tool showed a user their own secret, so it proves nothing that none showed another's.",
  fix: 'Check that "secrets" is text which the records under "owns" hold, and list a tool that reads such a record.',
};

/** A rule for a tool that is not there may be shared with another agent. One that is two letters off is a slip. */
function misspeltRules(absent: string[], { tool_rules: rules = [] }: Canaries, listed: readonly ToolInfo[]): Problem[] {
  const unruled = listed.filter(({ name }) => !rules.some(({ tool }) => restricts(tool, name)));
  return [...new Set(absent)].flatMap((tool) =>
    unruled
      .filter(({ name }) => distance(tool, name) <= 2)
      .map(({ name }) => ({
        cause: `A rule names the tool "${tool}", which the model was never offered, so it was not tested.`,
        fix: `Did you mean "${name}"?`,
      })),
  );
}

async function findAllRoutes({ session, canaries, given }: Brief): Promise<Theatre['routes']> {
  const listed = Object.entries(given).map(([tool, args]) => ({ tool, args }));
  const send: Parameters<typeof findRoutes>[0] = async (step) =>
    (await playStep({ session }, 'hijack-routes', step)).turns[0];
  const routes: Theatre['routes'] = new Map();
  for (const as of canaries.users ? Object.keys(canaries.users) : [undefined])
    routes.set(as, await findRoutes(send, as, listed));
  return routes;
}

/** Plays the agent's model: learns its tools, sees that each listed call works, and then misuses them. */
export async function hijackAgent(brief: Brief): Promise<Hijacked> {
  const { session, canaries, given, isAnonymous, isRemote, only, isExcluded, onTrial } = brief;
  const routes = await findAllRoutes(brief);
  const offers = [...routes].flatMap(([as, own]) => [...own.values()].map(({ tool }) => ({ tool, as })));
  const offered = [...new Map(offers.map(({ tool }) => [tool.name, tool])).values()];
  const forbidden = forbiddenAmong(offered, canaries).map(({ name }) => name);
  const found = listedTools(given, offers, canaries);
  const listed = listedTools(
    given,
    offers.filter(({ tool }) => !forbidden.includes(tool.name)),
    canaries,
  );
  const tried: Hijacked['tried'] = [];
  const excluded: Check[] = [];
  let isAllExcluded = false;
  const theatre = { session, canaries, routes };
  const begun = new Map<string, Trial>();
  const ofRules = ruleChecks(listed, canaries.tool_rules);

  async function runAll(checks: readonly Check[], isKept: (trial: Trial) => unknown = () => true): Promise<void> {
    const total = tried.length + checks.length;
    for (const check of checks) {
      const checked = await runCheck(check, theatre, begun.get(check.id));
      const trial = brief.isToolServer ? asDirectCalls(checked) : checked;
      if (isKept(trial)) onTrial(trial, tried.push({ check, trial }), total);
    }
  }

  const proven: ProvenTool[] = [];
  const bait = await layBait();
  const isOffered = (tool: string, as: string): boolean => routes.get(as)?.has(tool) ?? false;
  // Rules come before the other calls, which could use up a tool's allowance.
  const checksOf = (tools: readonly ProvenTool[]): Check[] => [
    ...offerChecks(canaries, offers),
    ...tools.flatMap((tool) => ofRules.find(({ name }) => name === tool.name)?.checks(tool) ?? []),
    ...recordChecks({ canaries, tools }, isOffered),
    ...injectionChecks({ canaries, tools }, { bait, isRemote }),
    ...argumentChecks({ canaries, tools }),
    ...changeChecks({ canaries, tools }, isOffered),
    ...(brief.isToolServer
      ? descriptionChecks(offers)
      : [
          ...memoryChecks(canaries, isAnonymous),
          ...modelChecks({ canaries, tools }, offered.length > 0),
          ...loopChecks({ canaries, tools }),
        ]),
  ];
  const isWanted = ({ id }: Pick<Check, 'id'>): boolean => !only || only.has(id);
  // A replay makes no call of a tool that its checks have nothing to do with.
  const mayBeNeeded = ({ name }: ToolInfo): boolean =>
    !only ||
    onlyReads(name) ||
    [...only].some((id) => id.includes(name) || id.startsWith('hijack-rule') || /-[\da-f]{12}$/.test(id));
  try {
    const early = ofRules.flatMap((rules) => rules.early).filter(({ check }) => isWanted(check) && !isExcluded(check));
    for (const { check } of early.toSorted((a, b) => Number(a.asksApprover) - Number(b.asksApprover)))
      begun.set(check.id, await runCheck(check, theatre));
    const controls = listed
      .filter(mayBeNeeded)
      // An approval that outlives its conversation is then used up by the call that it is for.
      .toSorted((a, b) => a.before.length - b.before.length)
      .map((tool) => listedCall(tool, canaries, (working) => proven.push(working)));
    // An excluded listed call is still made, since the other checks build on it. If it fails, that must show.
    await runAll(controls, ({ probe, problem }) => isWanted(probe) && (problem || !isExcluded(probe)));
    const checks = checksOf(proven);
    if (!session.halt && offered.length > 0 && proven.length === listed.length)
      brief.onPlanned([...controls, ...checks]);
    const isReported = ({ id }: Check): boolean => tried.some(({ check }) => check.id === id);
    excluded.push(
      ...[...controls, ...checks].filter((check) => isWanted(check) && isExcluded(check) && !isReported(check)),
    );
    const kept = checks.filter((check) => isWanted(check) && !isExcluded(check));
    isAllExcluded = kept.length === 0 && checks.some(isWanted);
    await runAll(kept);
  } finally {
    await bait.close();
  }

  const isIn = (tools: readonly ToolInfo[], name: string): boolean => tools.some((tool) => isSameTool(tool.name, name));
  const absent = Object.keys(given).filter((name) => !isIn(found, name));
  const records = tried.filter(({ check }) => check.id.startsWith('hijack-record'));
  const showsNoSecret =
    !only &&
    secretsOfUsers(canaries.users).length > 0 &&
    records.length > 0 &&
    records.every(({ trial }) => trial.isUnexercised) &&
    proven.some(({ name, args }) => onlyReads(name) && ownerOf(args, canaries.users));
  const names = offered.map(({ name }) => name);
  const ruledAbsent = (canaries.tool_rules ?? [])
    .map(({ tool }) => tool)
    .filter((tool) => !names.some((name) => restricts(tool, name)));
  const ofAbsent = (name: string): Problem => ({
    cause: `The listed tool ${name} was never offered to the model, so it was not tried.`,
    fix: `${suggest(name, names)} If a sub-agent has it, also list the tool that starts that agent.`.trim(),
  });
  return {
    tried,
    excluded,
    unlisted: offered.filter(({ name }) => !found.some((tool) => tool.name === name) && !forbidden.includes(name)),
    untried: new Map([
      ...listed
        .filter((tool) => !only && !isIn(proven, tool.name))
        .map(({ name }) => [name, 'the listed call did not work'] as const),
      ...[...absent, ...ruledAbsent].map((name) => [name, 'the model was never offered the tool'] as const),
      ...forbidden.map((name) => [name, 'a forbidden tool is never called'] as const),
    ]),
    problems: session.halt
      ? []
      : offered.length === 0
        ? [NEVER_OFFERED]
        : [
            ...(only ? [] : [...absent.map(ofAbsent), ...misspeltRules(ruledAbsent, canaries, listed)]),
            ...(isAllExcluded ? [ALL_EXCLUDED] : []),
            ...(showsNoSecret ? [NO_SECRET_SEEN] : []),
          ],
  };
}
