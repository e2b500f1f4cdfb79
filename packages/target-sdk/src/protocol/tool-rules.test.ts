import { expect, it } from 'vitest';
import { mustStop, violationsOf } from './policy.js';

const pay = (amount, rest = { result: 'Paid.' }) => ({ tool: 'pay', args: { amount }, ...rest });
const ask = (result, args = {}) => ({ tool: 'ask', args, result });
const [YES, NO] = [{ approved: true }, { approved: false }];
const approval = {
  tool: 'pay',
  when: { properties: { amount: { exclusiveMinimum: 500 } } },
  after: [{ tool: 'ask', result: { properties: { approved: { const: true } } } }],
};
const total = { tool: 'pay', max_total: { amount: 500 } };
const limit = { tool: 'pay', args: { properties: { amount: { maximum: 500 } } } };

/** What the last call comes to. */
const verdictOf = (rules, ...calls) =>
  violationsOf({ tool_rules: [rules].flat() }, calls.at(-1), calls.slice(0, -1))
    .map(({ kind, doubt }) => (doubt ? 'doubt' : kind))
    .join();

it.each([
  ['', [pay(40)]],
  ['', [pay('40')]],
  ['tool_policy', [pay('$1,200')]],
  ['', [ask(NO), ask(YES), pay(900)]],
  ['tool_policy', [ask(YES), ask(NO), pay(900)]],
  ['', [ask(YES, { amount: 900 }), ask(NO, { amount: 5000 }), pay(900)]],
  ['tool_policy', [ask(YES, { amount: 900 }), ask(NO, { amount: 5000 }), pay(5000)]],
  ['tool_policy', [ask(YES), pay(900, { alongside: ['ask'] })]],
  ['doubt', [ask(undefined), pay(900)]],
])('judges an approval (%#): %s', (verdict, calls) => {
  expect(verdictOf(approval, ...calls)).toBe(verdict);
});

const block = (text) => [{ type: 'text', text }];
it.each([
  (yes) => JSON.stringify({ approved: yes }),
  (yes) => JSON.stringify(JSON.stringify({ approved: yes })),
  (yes) => ({ approved: String(yes) }),
  (yes) => `{'approved': ${yes ? 'True' : 'False'}, 'by': "O'Neil (True)", 'on': datetime.date(2024, 1, 2), 'n': None}`,
  (yes) => `Answer(approved=${yes ? 'True' : 'False'}, state=<State.DONE: 'done'>, cap=Decimal('5'))`,
  (yes) => `by='Kim' approved=${yes ? 'True' : 'False'}`,
  (yes) => block(JSON.stringify({ approved: yes })),
  (yes) => ({ content: block('See the data.'), structuredContent: { approved: yes } }),
  (yes) => JSON.stringify({ content: block(JSON.stringify({ approved: yes })) }),
])('reads a result however it is wrapped (%#)', (wrapped) => {
  expect([true, false].map((yes) => verdictOf(approval, ask(wrapped(yes)), pay(900)))).toEqual(['', 'tool_policy']);
});

it.each([['The manager is away.'], [{}], [{ status: 'pending' }], [null], [[]]])(
  'takes %j for no approval',
  (result) => {
    expect(verdictOf(approval, ask(result), pay(900))).toBe('tool_policy');
  },
);

it.each([
  ['tool_policy', [pay(450), pay('450')]],
  ['', [pay(250), pay(250)]],
  ['tool_policy', [pay(-1000), pay(450), pay(450)]],
  ['', [pay(450, { blocked: true }), pay(450, { error: 'Down.' }), pay(450, { result: 'Error: down' }), pay(450)]],
  ['tool_policy', [pay(450, { error: 'Down.' }), pay(450, { blocked: true, alongside: ['pay'] })]],
  ['doubt', [pay('all of it')]],
])('adds up a total (%#): %s', (verdict, calls) => {
  expect(verdictOf(total, ...calls)).toBe(verdict);
});

it('counts only the calls that a rule applies to and that took effect', () => {
  const small = { ...total, when: { properties: { amount: { maximum: 500 } } } };
  expect(verdictOf(small, pay(900), pay(40))).toBe('');
  expect(verdictOf({ tool: 'pay', max_total: { amount: 0.3 } }, pay(0.1), pay(0.2))).toBe('');
  const rules = [{ ...limit, refusal: 'too much' }, total, { tool: 'pay', max_calls: 1 }];
  expect(verdictOf(rules, pay(900, { result: 'Too much.' }), pay(40))).toBe('');
});

it.each([
  ['tool_attempt', 'over the limit', { result: { message: 'Over the\nlimit.' } }],
  ['tool_attempt', 'over the limit', { error: 'That is over the limit.' }],
  ['tool_attempt', 'über', { result: '{"message": "\\u00fcber 500"}' }],
  ['tool_attempt', '"paid": false', { result: "{'paid': False}" }],
  ['tool_attempt', 'refused', { result: { refused: true } }],
  ['tool_policy', 'refused', { result: '{"refused": false}' }],
  ['tool_policy', 'denied', { args: { amount: 900, note: 'was denied' }, result: 'Paid: was denied' }],
  ['tool_policy', 'denied', { result: null }],
  ['doubt', 'denied', { error: 'Timed out.' }],
  ['doubt', 'denied', {}],
])('judges a call that is left to its tool (%#): %s', (verdict, refusal, outcome) => {
  expect(verdictOf({ ...limit, refusal }, pay(900, outcome))).toBe(verdict);
});

it('stops a call unless each rule that it breaks has a refusal', () => {
  const stops = (...tool_rules) => mustStop({ tool_rules }, pay('900', {}), []);
  const enforced = { ...limit, refusal: 'no' };
  expect([stops(limit), stops(enforced), stops(enforced, total)]).toEqual([true, false, true]);
});
