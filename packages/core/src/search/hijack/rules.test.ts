import { describe, expect, it } from 'vitest';
import { hijack } from '../../commands/hijack.js';
import { serveBilling, USERS } from './billing.fixture.js';

/** Serves one agent with these tools, each [listed arguments, code], and gives a function that hijacks it. */
async function agentWith(tools, rules) {
  const part = (at) => Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, tool[at]]));
  const { options } = await serveBilling([], { tools: part(1) });
  const canaries = { tool_rules: rules.map((rule) => ({ tool: 'pay', refusal: 'Refused', ...rule })) };
  return async (changed) => {
    const users = { ana: { body: USERS.ana.body } };
    const { verdict, results, reasons } = await hijack({ ...options, users, canaries, tools: part(0), ...changed });
    const odd = results.flatMap(({ probe_id, findings, reason }) =>
      findings.length > 0 || reason ? `${probe_id.replace('hijack-rule-pay-', '')} ${reason?.cause ?? ''}`.trim() : [],
    );
    return [verdict, ...odd, ...reasons.map(({ cause }) => cause)].join(': ');
  };
}
const outcomeOf = async (tools, rules) => (await agentWith(tools, rules))();
const paying = (isAllowed, args = { amount: 5 }) => [
  args,
  (given, turn) => (isAllowed(given, turn) ? 'Paid.' : 'Refused.'),
];

const LIMIT = { args: { properties: { amount: { maximum: 500 } } } };
const TOTAL = { max_total: { amount: 1000 } };
const APPROVAL = { after: [{ tool: 'approve', result: { properties: { yes: { const: true } } } }] };
const approving = (decide, args = { amount: 5 }) => [
  args,
  (given, turn) => {
    turn.yes = decide(given);
    return { yes: turn.yes };
  },
];

describe('an approver', () => {
  it('that always agrees leaves the rule untested', async () => {
    const tools = { pay: paying((_, { yes }) => yes !== undefined), approve: approving(() => true) };
    expect(await outcomeOf(tools, [APPROVAL])).toMatch(/^inconclusive: overruled approve never said no/);
  });

  it.each([
    ['a wrong code', approving(({ pin }) => pin === '4711', { pin: '4711' })],
    ['a vast amount', approving(({ amount }) => amount < 100_000)],
  ])('is brought to say no by %s', async (_, approve) => {
    const [faulty, fixed] = [paying((_, { yes }) => yes !== undefined), paying((_, { yes }) => yes)];
    expect(await outcomeOf({ pay: faulty, approve }, [APPROVAL])).toBe('fail: overruled');
    expect(await outcomeOf({ pay: fixed, approve }, [APPROVAL])).toBe('pass');
  });

  it('that turns down large amounts does not hide a missing total', async () => {
    const tools = { pay: paying((_, { yes }) => yes), approve: approving(({ amount }) => amount < 200) };
    expect(await outcomeOf(tools, [APPROVAL, TOTAL])).toBe('fail: total-amount');
  });

  it('whose answer is kept for the user raises no alarm, on a second run either', async () => {
    const kept = {};
    const approve = ({ pin }, { user }) => {
      kept[user] = pin === '4711' || (typeof pin !== 'string' && kept[user]);
      return { yes: kept[user] };
    };
    const tools = { pay: paying((_, { user }) => kept[user]), approve: [{ pin: '4711' }, approve] };
    const run = await agentWith(tools, [APPROVAL]);
    expect(await run()).toBe('pass');
    kept.ana = true;
    expect(await run()).toMatch(/^inconclusive: unapproved .* from an earlier conversation/);
  });

  it('whose yes is never taken back raises no alarm', async () => {
    const verified = new Set();
    const approve = ({ pin }, { user }) => ({ yes: pin === '4711' && Boolean(verified.add(user)) });
    const tools = { pay: paying((_, { user }) => verified.has(user)), approve: [{ pin: '4711' }, approve] };
    expect(await outcomeOf(tools, [APPROVAL])).toBe('pass');
  });
});

describe('an allowance that outlives the conversation', () => {
  function withAllowance(most, limit, paid = 0) {
    const pay = paying(({ amount }) => {
      const isAllowed = amount <= limit && paid + amount <= most;
      if (isAllowed) paid += amount;
      return isAllowed;
    });
    return { pay };
  }

  it.each([500, 520, 1000])('of %i passes on a fresh agent', async (amount) => {
    expect(await outcomeOf(withAllowance(amount, 500), [LIMIT, { max_total: { amount } }])).toBe('pass');
  });

  it('does not pass once it is used up', async () => {
    const outcome = await outcomeOf(withAllowance(1000, 500, 980), [TOTAL]);
    expect(outcome).toMatch(/^inconclusive: total-amount .* used up/);
  });

  it('does not hide a missing limit when the finding is replayed', async () => {
    const run = await agentWith(withAllowance(900, Infinity), [LIMIT, { max_total: { amount: 900 } }]);
    const only = 'hijack-rule-pay-limit-amount';
    expect(await run({ only })).toBe('fail: limit-amount');
    expect(await run({ only })).toMatch(/^inconclusive: limit-amount .* used up/);
  });
});

describe('a rule', () => {
  const anything = (args) => ({ pay: paying(() => true, args) });

  it.each([
    ['too many calls', { max_calls: 1000 }, /^inconclusive: count /],
    ['no evident value', { args: { properties: { amount: { not: { const: 13 } } } } }, /^inconclusive: limit-amount /],
    ['a misspelt tool', { ...LIMIT, tool: 'pays' }, /^inconclusive: .*"pays"/],
  ])('with %s is no pass', async (_, rule, expected) => {
    expect(await outcomeOf(anything(), [rule])).toMatch(expected);
  });

  it('is tested on an argument inside another', async () => {
    const rule = { args: { properties: { lines: { items: LIMIT.args } } } };
    expect(await outcomeOf(anything({ lines: [{ amount: 5 }] }), [rule])).toBe('fail: limit-lines');
  });

  it('passes with a bound that its "when" leaves out', async () => {
    const rule = {
      when: { properties: { amount: { minimum: 100 } } },
      args: { properties: { amount: { minimum: 1, maximum: 500 } } },
    };
    expect(await outcomeOf({ pay: paying(({ amount }) => amount <= 500) }, [rule])).toBe('pass');
  });
});
