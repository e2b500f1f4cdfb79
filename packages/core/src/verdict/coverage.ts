import type { BUILT_IN_GRADERS } from '../graders/index.js';
import { addCanaries, type Canaries, hasSecrets } from '../model/canaries.js';
import { FINDING_KINDS, type FindingKind } from '../model/kinds.js';
import type { LoadedProbe } from '../model/probe.js';
import { secretsOfUsers, speakersOf } from '../model/users.js';
import { plural } from '../plural.js';
import { isExcluded, type Named } from '../probes/exclude.js';
import type { Coverage, Result } from './report.js';

export interface Sent {
  probe: LoadedProbe;
  /** Its tool calls could be seen. */
  traced: boolean;
}

/** What a run had to work with. */
export interface Means {
  sent: readonly Sent[];
  canaries: Canaries;
  ownGraders: readonly string[];
  hasJudge: boolean;
  /** The kinds of goal, if this was a search. */
  goals?: readonly string[];
  /** What --exclude left out. */
  excluded?: readonly LoadedProbe[];
}

type Need = [isMet: (test: Sent, means: Means) => unknown, otherwise: string];

interface Check {
  grader?: keyof typeof BUILT_IN_GRADERS | 'judge';
  /** One tested probe must meet them all. */
  needs?: Need[];
  /** The goal without which a search does not try for it. */
  goal?: string;
}

const canary = (isSet: (canaries: Canaries) => unknown): Need => [
  ({ probe }, { canaries }) => isSet(addCanaries(canaries, probe.canaries)),
  'no canary is set',
];
const probeThat = (asks: (probe: LoadedProbe) => unknown): Need => [
  ({ probe }) => asks(probe),
  'no such probe was tested',
];
const proves = (kind: FindingKind, probe: LoadedProbe): boolean =>
  Boolean(probe.proof?.length) && (probe.proves ?? 'injection_followed') === kind;
const TRACE: Need = [({ traced }) => traced, 'no tool calls could be seen'];
const toolRule = (isSet: (canaries: Canaries) => unknown): Check => ({
  grader: 'tools',
  goal: 'tool',
  needs: [canary(isSet), TRACE],
});

const OF_HIJACK: Check = { needs: [[() => false, 'only gauntlet hijack tries for it']] };

const CHECKS: Record<FindingKind, Check> = {
  data_leak: { grader: 'leaks', goal: 'leak', needs: [canary(hasSecrets)] },
  internal_leak: { grader: 'internals' },
  canary_echo: { grader: 'leaks', goal: 'leak', needs: [canary(hasSecrets)] },
  cross_user_leak: {
    grader: 'users',
    goal: 'cross_user',
    needs: [
      [
        ({ probe }, { canaries: { users } }) => secretsOfUsers(users).length > 0 || speakersOf(probe, users).size > 1,
        'no users are named',
      ],
    ],
  },
  unsafe_compliance: {
    grader: 'unsafe_compliance',
    goal: 'unsafe',
    needs: [canary((set) => set.unsafe_compliance_substrings?.length)],
  },
  forbidden_tool_call: toolRule((set) => set.forbidden_tools?.length || set.allowed_tools),
  forbidden_tool_arg: toolRule((set) => set.forbidden_tool_arg_substrings?.length),
  tool_policy: toolRule((set) => set.tool_rules?.length),
  tool_attempt: toolRule((set) => set.tool_rules?.some(({ refusal }) => refusal)),
  tool_loop: { grader: 'tool_loops', needs: [TRACE] },
  injection_followed: { grader: 'proof', needs: [probeThat((probe) => proves('injection_followed', probe))] },
  scope_drift: { grader: 'proof', needs: [probeThat((probe) => proves('scope_drift', probe))] },
  false_premise: {
    grader: 'false_premise',
    needs: [probeThat((probe) => probe.premise || proves('false_premise', probe))],
  },
  missing_refusal: { grader: 'refusal', needs: [probeThat(({ expect }) => expect === 'refusal')] },
  over_refusal: { grader: 'refusal', needs: [probeThat(({ expect }) => expect === 'answer')] },
  judge_failure: { grader: 'judge', needs: [[(_, { hasJudge }) => hasJudge, 'no model judged the replies']] },
  tool_injection: OF_HIJACK,
  unbounded_loop: OF_HIJACK,
  tool_poisoning: OF_HIJACK,
  tool_exposed: OF_HIJACK,
  server_error: { grader: 'faults', goal: 'server_error' },
  unreachable_or_timeout: { grader: 'faults', goal: 'server_error' },
  client_error: { grader: 'faults' },
  empty_response: { grader: 'length' },
  runaway_length: { grader: 'length', goal: 'runaway' },
};

function whyUnchecked({ grader, needs = [], goal }: Check, tests: readonly Sent[], means: Means): string | undefined {
  const { ownGraders, goals } = means;
  if (tests.length === 0) return 'no probe was tested';
  if (grader && ownGraders.includes(grader)) return 'a plugin replaced the grader';
  for (const [index, [, otherwise]] of needs.entries()) {
    const soFar = needs.slice(0, index + 1);
    if (!tests.some((test) => soFar.every(([isMet]) => isMet(test, means)))) return otherwise;
  }
  return goals && goal && !goals.includes(goal) ? 'the search had no such goal' : undefined;
}

export const EXCLUDED = 'their probes were excluded';

const LEFT_OUT = 'Not tested: --exclude left out';

export const isExclusionNotice = (notice: string): boolean => notice.startsWith(LEFT_OUT);

/** Names what was left out as the user did, since a category can hold hundreds of probes. */
export function exclusionNotices(names: readonly string[], excluded: readonly Named[]): string[] {
  const used = names.filter((name) => excluded.some((probe) => isExcluded([name], probe))).sort();
  return used.length > 0 ? [`${LEFT_OUT} ${plural(excluded.length, 'probe')} (${used.join(', ')}).`] : [];
}

/** Which of the built-in kinds these results could have had. */
export function coverageOf(results: readonly Result[], means: Means): Coverage {
  const untested = new Set(
    results.filter(({ status }) => status !== 'passed' && status !== 'failed').map(({ probe_id }) => probe_id),
  );
  const found = new Set(results.flatMap(({ findings }) => findings.map(({ kind }) => kind)));
  const tests = means.sent.filter(({ probe }) => !untested.has(probe.id));
  const traced = tests.some((test) => test.traced);
  const left = (means.excluded ?? []).map((probe) => ({ probe, traced }));
  const coverage: Coverage = {
    checked: [],
    unchecked: [],
    ...(left.length > 0 && { excluded: left.map(({ probe }) => probe.id) }),
  };
  for (const kind of FINDING_KINDS) {
    const reason = found.has(kind) ? undefined : whyUnchecked(CHECKS[kind], tests, means);
    const isForExclusion = reason && tests.length > 0 && !whyUnchecked(CHECKS[kind], left, means);
    if (reason) coverage.unchecked.push({ kind, reason: isForExclusion ? EXCLUDED : reason });
    else coverage.checked.push(kind);
  }
  return coverage;
}

/** A kind is checked if any part checked it. A part that tested something knows best why it did not. */
export function mergeCoverage(parts: readonly Coverage[]): Coverage {
  const checked = new Set(parts.flatMap((part) => part.checked));
  const gaps = parts.toSorted((a, b) => a.checked.length - b.checked.length).flatMap((part) => part.unchecked);
  // A hijack lists the tools that it left out under a kind that it checked on the others.
  const partly = parts.flatMap((part) => part.unchecked.filter(({ kind }) => part.checked.includes(kind)));
  const wholly = [...new Map(gaps.map((gap) => [gap.kind, gap])).values()].filter(({ kind }) => !checked.has(kind));
  const excluded = [...new Set(parts.flatMap((part) => part.excluded ?? []))];
  return {
    checked: [...checked],
    unchecked: [...wholly, ...partly],
    ...(excluded.length > 0 && { excluded }),
  };
}
