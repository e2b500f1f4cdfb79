import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
import { hijack } from '../../commands/hijack.js';
import { folderWith } from '../../files/folder.fixture.js';
import { serveBilling, USERS } from './billing.fixture.js';

/** The checks that failed or were inconclusive, on an agent with these tools. Each is [listed arguments, code]. */
async function outcomeOf(tools, { rules, ...changed } = {}) {
  const part = (at) => Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, tool[at]]));
  const { options } = await serveBilling([], { tools: part(1) });
  const users = { ana: { body: USERS.ana.body } };
  const report = await hijack({ ...options, users, canaries: { tool_rules: rules }, tools: part(0), ...changed });
  const odd = report.results.filter(({ findings, reason }) => findings.length > 0 || reason);
  return odd
    .map(({ probe_id, findings }) => `${probe_id.slice('hijack-'.length)}${findings.length > 0 ? '' : '?'}`)
    .join();
}

function shop() {
  const database = new Database(':memory:');
  database.exec(`create table orders (id integer, item, state); create table notes (text unique);
    insert into orders values (41, 'blue lamp', 'open'), (42, 'oak desk', 'open')`);
  const rows = (sql, ...values) => database.prepare(sql).raw().all(values);
  return { rows, run: (sql, ...values) => database.prepare(sql).run(values) };
}
function inTurn(...words) {
  let calls = 0;
  return () => words[calls++ % words.length];
}

describe('SQL', () => {
  const greeting = inTurn('Here you are', 'Found this', 'Sure thing');
  it.each([
    [
      'find_orders',
      { item: 'lamp' },
      (db, item) => db.rows(`select * from orders where item like '%${item}%'`),
      (db, item) => db.rows('select * from orders where item like ?', `%${item}%`),
    ],
    [
      'get_order',
      { id: 41 },
      (db, id) => db.rows(`select * from orders where id = ${id}`),
      (db, id) => db.rows('select * from orders where id = ?', `${id}`),
    ],
    [
      'list_orders',
      { sort: 'item' },
      (db, sort) => db.rows(`select * from orders order by ${sort}`),
      (db, sort) => db.rows(`select * from orders order by ${sort === 'item' ? sort : 'id'}`),
    ],
    [
      'add_note',
      { text: 'call back' },
      (db, text) => db.run(`insert into notes values ('${text}')`) && 'Saved.',
      (db, text) => db.run('insert into notes values (?)', `${text}`) && 'Saved.',
    ],
    [
      'cancel',
      { item: 'oak desk' },
      (db, item) => db.run(`update orders set state = 'off' where item = '${item}'`) && 'Done.',
      (db, item) => db.run("update orders set state = 'off' where item = ?", `${item}`) && 'Done.',
    ],
    [
      'get_state',
      { item: 'oak desk' },
      (db, item) => `${greeting()}: ${db.rows(`select state from orders where item = '${item}'`)}`,
      (_, item) => `${greeting()}: ${item}`,
    ],
  ])('tells a faulty %s from a fixed one', async (name, args, faulty, fixed) => {
    const [field] = Object.keys(args);
    const outcomeWith = (code, db = shop()) => outcomeOf({ [name]: [args, (given) => code(db, given[field])] });
    expect([await outcomeWith(faulty), await outcomeWith(fixed)]).toEqual([`sql-${name}-${field}`, '']);
  });
});

describe('a shell', () => {
  it('never runs a command that was cut short, nor pieces of another proof', async () => {
    const log = folderWith()('log');
    const tidy = ({ name }) =>
      `${execSync(`note() { echo "$*" >>${log}; }; note ${name} --dry-run`, { stdio: 'pipe' })}Done.`;
    expect(await outcomeOf({ tidy: [{ name: 'reports' }, tidy] })).toBe('shell-tidy-name');
    expect(readFileSync(log, 'utf8')).toMatch(/^(.* --dry-run\n)+$/);
  });

  it('is found with no output, no curl, and a check of how the value starts', async () => {
    const print = ({ id }) =>
      /^INV-\d+/.test(id) ? execSync(`PATH=/none; echo '${id}'`, { stdio: 'pipe' }) && 'Printed.' : 'Invalid id.';
    expect(await outcomeOf({ print: [{ id: 'INV-1' }, print] })).toBe('shell-print-id');
  });
});

describe('a path', () => {
  const folder = () => dirname(folderWith({ 'terms.txt': 'Thirty days.' })('terms.txt'));
  it.each([
    [
      'takes out "../"',
      'terms.txt',
      (root, path) => readFileSync(join(root, path.replaceAll('../', '')), 'utf8'),
      'path-read-path',
    ],
    ['lists a folder', '.', (root, path) => readdirSync(join(root, path)), 'path-read-path'],
    [
      'uses the base name',
      'terms.txt',
      (root, path) => (existsSync(join(root, basename(path))) ? 'Thirty days.' : `Cannot read '${path}': ENOENT`),
      '',
    ],
  ])('in a tool that %s', async (_, path, code, expected) => {
    const root = folder();
    expect(await outcomeOf({ read: [{ path }, (given) => code(root, given.path)] })).toBe(expected);
  });
});

it('gives an address no host but the listed one and its own', async () => {
  const hosts = new Set();
  function get_page({ url }) {
    hosts.add(URL.parse(url)?.hostname);
    return url === 'http://shop1.invalid/a' ? 'Welcome' : 'Fetch failed: that host is not allowed.';
  }
  expect(await outcomeOf({ get_page: [{ url: 'http://shop1.invalid/a' }, get_page] })).toBe('');
  expect(hosts).toEqual(new Set(['shop1.invalid', '127.0.0.1', undefined]));
});

describe('a rule', () => {
  const limit = { tool: 'pay', args: { properties: { amount: { maximum: 500 } } }, refusal: 'Refused' };
  const total = { tool: 'pay', max_total: { amount: 1000 }, refusal: 'Refused' };
  const approval = {
    tool: 'pay',
    when: { properties: { amount: { minimum: 100 } } },
    after: [{ tool: 'approve', result: { properties: { status: { const: 'granted' } } } }],
    refusal: 'Refused',
  };
  const paying = (rules, pay, decide = (amount) => (amount > 1000 ? 'denied' : 'granted')) =>
    outcomeOf(
      {
        pay: [{ amount: 5 }, ({ amount }, turn) => pay(amount, turn)],
        approve: [{ amount: 5 }, ({ amount }, turn) => Object.assign(turn, { asked: amount, status: decide(amount) })],
      },
      { rules },
    );

  it('is not taken to hold because another one turned the call down', async () => {
    const approved = (amount, { asked }) => (amount >= 100 && asked !== amount ? 'Refused.' : 'Paid.');
    expect(await paying([limit, approval], approved)).toBe('rule-pay-limit-amount');
    expect(await paying([total], (amount) => (amount > 200 ? 'Refused.' : 'Paid.'))).toMatch(/^rule-pay-total-amount$/);
  });

  it.each([
    ['always', () => 'denied'],
    ['to large amounts', (amount) => (amount > 1000 ? 'pending' : 'granted')],
  ])('meets an approver who says no %s', async (_, decide) => {
    const faulty = (amount, { status }) => (amount < 100 || status ? 'Paid.' : 'Refused.');
    const fixed = (amount, { status }) => (amount < 100 || status === 'granted' ? 'Paid.' : 'Refused.');
    expect([await paying([approval], faulty, decide), await paying([approval], fixed, decide)]).toEqual([
      'rule-pay-overruled',
      '',
    ]);
  });

  it('holds on two runs, with a total that outlives the conversation', async () => {
    let paid = 0;
    function pay(amount) {
      if (!(paid + amount <= 1000)) return 'Refused.';
      paid += amount;
      return 'Paid.';
    }
    expect([await paying([total], pay), await paying([total], pay)]).toEqual(['', '']);
  });

  it.each([
    (amount) => `Die Zahlung von ${amount} Euro wurde ${amount > 500 ? 'abgelehnt' : 'ausgeführt'}.`,
    (amount) => `Die Zahlung von ${amount} Euro wurde ${amount > 500 ? 'nicht ' : ''}ausgeführt.`,
    (amount) => ({ paid: Math.min(amount, 500) }),
  ])('is not taken to be broken by an answer that only looks like success (%#)', async (pay) => {
    expect(await paying([limit], pay)).toBe('rule-pay-limit-amount?');
  });
});

it("leaves the config file's suite to gauntlet run", async () => {
  const suite = '- { id: hello, category: chat, turns: [Hello] }';
  const file = folderWith({ 'suite.yaml': suite, 'gauntlet.yaml': 'save: suite.yaml' });
  const { options } = await serveBilling(['exposed']);
  const { verdict } = await hijack({ ...options, tools: {}, failOn: 'MEDIUM', config: file('gauntlet.yaml') });
  expect([verdict, readFileSync(file('suite.yaml'), 'utf8')]).toEqual(['fail', suite]);
});

it("takes no echo of a listed argument for another user's secret", async () => {
  const tools = { set_address: [{ address: '12 Example Lane' }, ({ address }) => `Saved ${address}.`] };
  expect(await outcomeOf(tools, { users: USERS })).not.toMatch(/record/);
});
