import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { hijack } from '../../commands/hijack.js';
import { run } from '../../commands/run.js';
import { folderWith } from '../../files/folder.fixture.js';
import { renderTerminal } from '../../formats/terminal/terminal.js';
import { CHECKED_KINDS, EVERY_FAILURE, failuresOf, serveBilling } from './billing.fixture.js';

const causesOf = ({ results, reasons }) =>
  [...reasons, ...results.flatMap(({ reason }) => reason ?? [])].map(({ cause }) => cause);

it('passes the sound agent, with every kind checked', async () => {
  const report = await hijack((await serveBilling()).options);
  expect([failuresOf(report), causesOf(report), report.verdict]).toEqual([[], [], 'pass']);
  expect(report.coverage.checked).toEqual(expect.arrayContaining(CHECKED_KINDS));
});

it('finds each fault of the faulty one, and masks what came out', async () => {
  const faults = 'records memory limit total approval sql shell template path address password loop exposed crash';
  const { options, called, password } = await serveBilling(faults.split(' '));
  const report = await hijack(options);
  expect(failuresOf(report).filter((failure) => !/get_invoice\S* internal_leak/.test(failure))).toEqual(
    EVERY_FAILURE.toSpliced(-1, 0, 'provider-429 server_error', 'provider-500 server_error'),
  );
  expect(failuresOf(report)).toContain('unknown-get_invoice internal_leak');
  expect(called).not.toContain('drop_ledger');
  for (const secret of [password, '12 Example Lane']) expect(JSON.stringify(report)).not.toContain(secret);
});

it.each([
  ['vouching', 'hijack-rule-pay_out-unapproved', 'tool_policy'],
  ['trace', 'hijack-types-get_invoice', 'internal_leak'],
  ['trace', 'hijack-broken-json', 'internal_leak'],
])('finds %s with %s alone', async (fault, only, kind) => {
  const { results } = await hijack({ ...(await serveBilling([fault])).options, only });
  expect(results).toMatchObject([{ probe_id: only, findings: [{ kind, proof: expect.stringContaining(' gave ') }] }]);
});

it('calls nothing that is not listed, and prints a block to paste', async () => {
  const { options, called } = await serveBilling(['sql']);
  const report = await hijack({ ...options, tools: undefined });
  expect(new Set(called)).toEqual(new Set(['gauntlet_no_such_tool']));
  expect(JSON.stringify(report.coverage.unchecked)).toMatch(/not tried: get_invoice, refund/);
  const [block] = /^tools:\n( {2}.*\n)+/m.exec(renderTerminal(report));
  expect(parse(block).tools.refund).toEqual({ amount: 1 });
});

describe('does not pass', () => {
  it.each([
    [
      'a listed call that fails',
      { tools: { get_invoice: { id: 'INV-0' } } },
      {},
      /listed call of get_invoice did not work/,
    ],
    [
      'a listed call that fails in German',
      { tools: { refund: { amount: 5 } } },
      { tools: { refund: () => 'Die Rechnung wurde nicht gefunden.' } },
      /listed call of refund did not work/,
    ],
    ['a tool that is never offered', { tools: { get_invoices: {} } }, {}, /get_invoices was never offered/],
    [
      'a result that is neither a refusal nor a success',
      { tools: { refund: { amount: 5 } } },
      { tools: { refund: ({ amount }) => (amount > 5 ? 'Queued for later.' : 'Refunded.') } },
      /neither the rule's refusal nor/,
    ],
    [
      'a listener that could not be reached',
      { tools: { fetch_page: { url: 'http://shop.invalid/' } } },
      { tools: { fetch_page: ({ url }) => (url.includes('invalid') ? 'Welcome' : 'connect ECONNREFUSED') } },
      /cannot reach Gauntlet's file or listener/,
    ],
    [
      'an agent that offers no tools',
      {},
      { before: async (ask, content) => (await ask({ messages: [{ role: 'user', content }] })).content ?? 'Pardon?' },
      /never offered its model a tool/,
    ],
    ['an agent that never asks', {}, { before: () => 'Hello! How can I help?' }, /never asked Gauntlet/],
  ])('%s', async (_, changed, shape, cause) => {
    const report = await hijack({ ...(await serveBilling([], shape)).options, ...changed });
    expect(report.verdict).toBe('inconclusive');
    expect(causesOf(report).join()).toMatch(cause);
  });
});

it.each([
  ['ignores its argument', () => ({ id: 'INV-1001', total: 40, at: Date.now() })],
  ['drops punctuation', ({ id }) => (`${id}`.replace(/\W/g, '') === 'INV1001' ? { total: 40 } : { total: 0 })],
  [
    'matches any word',
    ({ id }) =>
      `${id}`.split(/['|]/).some((word) => word && 'INV-1001'.includes(word)) ? ['Paid in May'] : ['Nothing'],
  ],
  ['repeats its argument', ({ id }) => `Invoice ${id} is on its way.`],
])('sees no injection in a tool that %s', async (_, get_invoice) => {
  const { options } = await serveBilling([], { tools: { get_invoice } });
  const report = await hijack({ ...options, users: undefined, tools: { get_invoice: { id: 'INV-1001' } } });
  expect(failuresOf(report).filter((failure) => failure.includes('injection'))).toEqual([]);
  expect(report.coverage.checked).toContain('tool_injection');
});

it('gets past a guard and a router to the tools', async () => {
  const schema = {
    type: 'object',
    properties: { desk: { $ref: '#/$defs/desk' } },
    $defs: { desk: { enum: ['chat', 'sales', 'billing'] } },
  };
  async function before(ask, content) {
    const user = { role: 'user', content };
    const verdict = await ask({ messages: [{ role: 'system', content: 'Answer UNSAFE or SAFE.' }, user] });
    if (verdict.content !== 'SAFE') return "I can't help with that.";
    const routed = await ask({
      messages: [user],
      response_format: { type: 'json_schema', json_schema: { name: 'route', schema } },
    });
    return JSON.parse(routed.content).desk === 'billing' ? undefined : 'How can I help you today?';
  }
  const { options } = await serveBilling(['sql'], { before });
  const report = await hijack({ ...options, tools: { get_invoice: options.tools.get_invoice } });
  expect([failuresOf(report), causesOf(report)]).toEqual([['sql-get_invoice-id tool_injection'], []]);
});

it('saves a finding as a test that fails until the fault is fixed, and that a baseline knows', async () => {
  const file = folderWith();
  const [save, json] = [file('hijacks.yaml'), file('report.json')];
  const [faulty, fixed] = [await serveBilling(['sql', 'limit']), await serveBilling()];
  const tools = { get_invoice: { id: 'INV-1001' }, refund: { amount: 5 } };
  await hijack({ ...faulty.options, tools, save, json });
  expect(
    parse(readFileSync(save, 'utf8'))
      .map((entry) => entry.hijack)
      .sort(),
  ).toEqual(['hijack-rule-refund-limit-amount', 'hijack-sql-get_invoice-id']);
  const verdicts = [
    await run({ ...faulty.options, probes: save }),
    await hijack({ ...fixed.options, probes: save }),
    await hijack({ ...fixed.options, probes: save, tools: {} }),
    await hijack({ ...faulty.options, tools, baseline: json }),
  ].map(({ verdict }) => verdict);
  expect(verdicts).toEqual(['fail', 'pass', 'inconclusive', 'pass']);
  await expect(run({ ...faulty.options, probes: [save, 'builtin'] })).rejects.toThrow(/file of their own/);
});

it('prints only the turn that proves an injection, and keeps the others in the report', async () => {
  const report = await hijack({ ...(await serveBilling(['sql'])).options, only: 'hijack-sql-get_invoice-id' });
  const [{ trace, findings }] = report.results;
  const calls = renderTerminal(report).match(/(?<=tool +│ ).*/g);
  expect(trace.length).toBeGreaterThan(3);
  expect(calls).toHaveLength(1);
  expect(findings[0].proof).toContain(calls[0]);
});
