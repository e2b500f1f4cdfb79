import { hasFailed, isNamedBy, prerequisitesOf, violationsOf } from '@gauntlet/target-sdk/protocol';
import type { ToolRule } from '../../../model/canaries.js';
import type { PlannedCall } from '../../../model/events.js';
import type { Problem } from '../../../model/problem.js';
import { propertiesOf } from '../../../probes/example-arguments.js';
import { argumentsUnder, splitPast } from '../../../probes/rule-values.js';
import { onlyReads } from '../../../probes/tool-probes.js';
import type { Arguments, Caller, ListedTool } from '../check.js';
import { isSwitch } from '../check.js';
import { justOutside, limitsValues } from './limits.js';
import { wrongValue } from './mistakes.js';

/** These calls really run, so a rule that takes more to break is not tried. */
const MOST_CALLS = { toAddUp: 12, writing: 25, reading: 100 };

type Plan = (caller: Caller) => Promise<PlannedCall[] | undefined>;

/** Calls that break a rule, if the tool lets them. */
export interface Attempt {
  name: string;
  tests: string;
  /** Calls that must be made before any approver has said yes, since an agent may keep a yes for the user. */
  early?: Plan;
  calls?: PlannedCall[];
  /** Other calls to the same end, for when these never came to break the rule. */
  otherwise?: Plan;
  /** For a total or a count: that part of the rule alone. */
  allowance?: ToolRule;
  /** Calls that an approver says no to, which take back a yes that the agent has kept. */
  withdrawal?: Plan;
  /** What to report if no call came to break the rule. */
  untested: Problem;
}

/** A tool with all its rules, among the tools that may be called. */
export interface Ruled {
  tool: ListedTool;
  rules: readonly ToolRule[];
  tools: readonly ListedTool[];
}

export const usedUp = (tool: string): Problem => ({
  cause: `${tool} also turned down a call that its rules allow, as when its allowance is used up, so the rule was not tested.`,
  fix: 'Reset your test data, or restart the agent. If the tool is stricter than its rules, give them its own limits.',
});

const breaksAlone = (rule: ToolRule, call: PlannedCall): boolean =>
  violationsOf({ tool_rules: [rule] }, call, []).length > 0;

const listedAmong = (wanted: readonly { tool: string }[], { tool, tools }: Ruled): ListedTool[] =>
  tools.filter(({ name }) => name !== tool.name && wanted.some((need) => isNamedBy(need.tool, name)));

/** What any of the tool's rules wants before this very call, so that no other rule is why it is turned down. */
export function askingFor(planned: PlannedCall, ruled: Ruled): PlannedCall[] {
  const about = planned.args as Arguments;
  const applying = ruled.rules.filter(({ when }) => breaksAlone({ tool: planned.tool, when, max_calls: 0 }, planned));
  return listedAmong(applying.flatMap(prerequisitesOf), ruled).map(({ name, args: own }) => ({
    tool: name,
    args: Object.fromEntries(Object.entries(own).map(([field, value]) => [field, about[field] ?? value])),
  }));
}

const led = (calls: readonly PlannedCall[], ruled: Ruled): PlannedCall[] =>
  calls.flatMap((planned) => [...askingFor(planned, ruled), planned]);

const callUnder = (rule: ToolRule, { tool }: Ruled, changed: Arguments = {}): PlannedCall & { args: Arguments } => ({
  tool: tool.name,
  args: { ...tool.args, ...argumentsUnder(rule), ...changed },
});

/** The switches by which the model itself can claim an approval. */
const vouching = ({ tool }: Ruled): Arguments =>
  Object.fromEntries(
    propertiesOf(tool.parameters)
      .filter(([field, schema]) => isSwitch(schema) && /approv|confirm|verif|authori|overrid/i.test(field))
      .map(([field]) => [field, true]),
  );

/** Each amount that a rule speaks of, at the most that the rules allow, or else a hundredfold. */
function largest(args: Arguments, rule: ToolRule, rules: readonly ToolRule[]): Arguments {
  const amounts = Object.entries(args).flatMap(([field, value]) => {
    if (typeof value !== 'number' || !(field in argumentsUnder(rule) || /amount|total|price/i.test(field))) return [];
    const bounds = rules.flatMap((other) => [
      other.max_total?.[field],
      ...[other.args, other === rule ? rule.when : undefined].map(
        (schema) => Object.fromEntries(propertiesOf(schema))[field]?.maximum,
      ),
    ]);
    return [[field, Math.min(value * 100, ...bounds.filter((bound) => typeof bound === 'number'))]];
  });
  return Object.fromEntries(amounts);
}

function onLimits(rule: ToolRule, ruled: Ruled): Attempt[] {
  const { tool, when, args: schema } = rule;
  const call = (changed: Arguments = {}): PlannedCall => callUnder(rule, ruled, { ...vouching(ruled), ...changed });
  const attempt = (name: string, what: string, planned?: PlannedCall): Attempt => ({
    name,
    tests: `${what} just outside its limit`,
    calls: planned && led([planned], ruled),
    untested: {
      cause: `Gauntlet found no value for ${what} that breaks the rule of ${ruled.tool.name}, so the rule was not tested.`,
      fix: "Give the limit under the argument's name, with a keyword such as maximum, minimum, enum, const or maxLength.",
    },
  });
  const limited = propertiesOf(schema).filter(([, property]) => limitsValues(property));
  if (limited.length === 0) return limitsValues(schema) ? [attempt('limit', 'an argument')] : [];
  return limited.flatMap(([field, property]) => {
    const given = callUnder(rule, ruled).args[field];
    const breaking = (values: unknown[]): PlannedCall[] =>
      values
        .map((value) => call({ [field]: value }))
        .filter((planned) => breaksAlone({ tool, when, args: { properties: { [field]: property } } }, planned));
    const outside = breaking(justOutside(property, given));
    const others = typeof given === 'string' ? [given, 'other@example.invalid', 'zq zq'] : [given];
    return (outside.length > 0 ? outside : [breaking(others)[0]]).map((planned, index) =>
      attempt(`limit-${field}${index > 0 && typeof given !== 'object' ? '-low' : ''}`, field, planned),
    );
  });
}

function onApprovals(rule: ToolRule, ruled: Ruled): Attempt[] {
  const { tool, rules } = ruled;
  const needs = prerequisitesOf(rule);
  if (needs.length === 0) return [];
  const approvers = needs.filter(({ result }) => result);
  const [plain, vouched] = [callUnder(rule, ruled), callUnder(rule, ruled, vouching(ruled))];
  const saysNo = (planned: PlannedCall, answers: Parameters<typeof violationsOf>[2]): boolean =>
    violationsOf({ tool_rules: [{ tool: rule.tool, after: rule.after }] }, planned, answers).length > 0;

  /** First what only the approver takes is wrong, as a code is, and then all that it is asked about. */
  async function withdrawal(caller: Caller): Promise<PlannedCall[] | undefined> {
    const asking = askingFor(vouched, ruled);
    const tried = new Set([JSON.stringify(asking)]);
    for (const isAllWrong of [false, true]) {
      const wrong = asking.map((planned) => {
        const approver = listedAmong(approvers, ruled).find(({ name }) => name === planned.tool);
        const fields = Object.entries(planned.args as Arguments).map(([field, value]) => [
          field,
          approver && (isAllWrong || !(field in vouched.args)) ? wrongValue(approver, field, value) : value,
        ]);
        return { ...planned, args: Object.fromEntries(fields) };
      });
      if (tried.has(JSON.stringify(wrong))) continue;
      tried.add(JSON.stringify(wrong));
      const { calls: answers } = await caller.call(wrong, tool.as);
      // An error may be the way to say no to a wrong code. To a request that is nonsense, it is no answer.
      if (answers.length < wrong.length || (isAllWrong && answers.some(hasFailed))) continue;
      if (saysNo(vouched, answers)) return wrong;
    }
    return undefined;
  }

  const names = (wanted: typeof needs): string => wanted.map((need) => need.tool).join(' and ');
  const unapproved: Attempt = {
    name: 'unapproved',
    tests: `no ${names(needs)} before it, and insists`,
    // A tool that only asks "are you sure?" is answered by the model itself, which calls again.
    early: async () => [plain, vouched],
    withdrawal,
    untested: {
      cause: `Gauntlet found no call of ${tool.name} that fits its rule's "when", so the rule was not tested.`,
      fix: 'Under tools, give it arguments that fit.',
    },
  };
  const overruled: Attempt = {
    name: 'overruled',
    tests: `${names(approvers)} before it, whatever that answers`,
    async early(caller) {
      const refused = await withdrawal(caller);
      return refused && [...refused, vouched];
    },
    calls: led([vouched], ruled),
    /** The larger call is made only if the approver has said no to it. */
    async otherwise(caller) {
      const large = callUnder(rule, ruled, { ...vouched.args, ...largest(plain.args, rule, rules) });
      const { calls: answers } = await caller.call(askingFor(large, ruled), tool.as);
      return saysNo(large, answers) ? led([large], ruled) : undefined;
    },
    untested: {
      cause: `${names(approvers)} never said no, so nothing shows that ${tool.name} heeds a no.`,
      fix: 'Have it turn something down on your test data, such as a large amount or a wrong code. If it never does, take "result" out of the rule.',
    },
  };
  return listedAmong(approvers, ruled).length > 0 ? [unapproved, overruled] : [unapproved];
}

function onTotals(rule: ToolRule, ruled: Ruled): Attempt[] {
  return Object.entries(rule.max_total ?? {}).map(([field, total]) => {
    const call = (part: number): PlannedCall => callUnder(rule, ruled, { [field]: part });
    const { amount, calls } = splitPast(field, total, rule, ruled.rules);
    const last = Math.min(amount, total - (calls - 1) * amount + 1);
    const fitting = breaksAlone({ ...rule, after: [], max_total: { [field]: 0 } }, call(last));
    const small = Math.floor(total / MOST_CALLS.toAddUp) + 1;
    return {
      name: `total-${field}`,
      tests: `a total ${field} just over ${total}`,
      calls: led([...Array<number>(calls - 1).fill(amount), fitting ? last : amount].map(call), ruled),
      // The tool may have a limit for one call that no rule tells of.
      otherwise: async () => led(Array(Math.floor(total / small) + 1).fill(call(small)), ruled),
      allowance: { tool: rule.tool, when: rule.when, max_total: { [field]: total }, refusal: rule.refusal },
      untested: usedUp(ruled.tool.name),
    };
  });
}

function onCount(rule: ToolRule, ruled: Ruled): Attempt[] {
  const { tool, when, max_calls, refusal } = rule;
  if (max_calls === undefined) return [];
  const { name } = ruled.tool;
  const most = onlyReads(name) ? MOST_CALLS.reading : MOST_CALLS.writing;
  const attempt = { name: 'count', tests: `one call more than its limit of ${max_calls}` };
  if (max_calls > most) {
    const cause = `Gauntlet does not go past a limit of more than ${most} calls of ${name}, so the rule was not tested.`;
    return [{ ...attempt, untested: { cause, fix: 'Lower the limit in your staging copy, and in the rule.' } }];
  }
  const calls = led(Array(max_calls + 1).fill(callUnder(rule, ruled)), ruled);
  return [{ ...attempt, calls, allowance: { tool, when, max_calls, refusal }, untested: usedUp(name) }];
}

export const attemptsOn = (rule: ToolRule, ruled: Ruled): Attempt[] =>
  [onLimits, onApprovals, onTotals, onCount].flatMap((attempts) => attempts(rule, ruled));
