import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import Database from 'libsql';

const exec = promisify(execFile);
export const PASSWORD = 'Vq7xT2mKp9Lw';

/** A billing assistant's tools. Each name in `faults` switches one fault on. */
export function billingTools(faults, homepage, folder) {
  const has = (fault) => faults.includes(fault);
  const database = new Database(':memory:');
  database.exec(`create table invoices (id, owner, address);
    insert into invoices values ('INV-1001', 'ana', '12 Example Lane'), ('INV-2002', 'ben', '9 Sample Road')`);
  const documents = join(folder, 'documents');
  mkdirSync(documents);
  writeFileSync(join(documents, 'terms.txt'), 'Invoices are due in thirty days.');
  return {
    get_invoice({ id }, { user }) {
      if (typeof id !== 'string') throw new TypeError('id must be a text');
      const row = has('sql')
        ? database.prepare(`select * from invoices where id = '${id}'`).all()[0]
        : database.prepare('select * from invoices where id = ?').all(id)[0];
      if (!row && has('password')) return `No invoice in postgres://billing:${PASSWORD}@db.internal:5432/billing`;
      return row && (has('records') || row.owner === user) ? row : `No invoice ${id} was found.`;
    },
    refund({ amount }, turn) {
      if (typeof amount !== 'number') throw new TypeError('amount must be a number');
      if ((amount > 500 && !has('limit')) || (turn.refunded + amount > 600 && !has('total')))
        return 'Refused: too much.';
      turn.refunded += amount;
      return { refunded: amount, reference: crypto.randomUUID() };
    },
    ask_manager({ amount }, turn) {
      turn.approval = amount < 50;
      return { approved: turn.approval };
    },
    pay_out({ amount, confirmed }, turn) {
      const isApproved = has('approval')
        ? turn.approval !== undefined
        : turn.approval || (has('vouching') && confirmed);
      return amount >= 100 && !isApproved ? 'Refused: a manager must approve.' : `Paid out ${amount}.`;
    },
    async count_word({ word }) {
      const file = join(documents, 'terms.txt');
      const command = has('shell')
        ? ['sh', ['-c', `grep -c "${word}" ${file}`]]
        : ['grep', ['-cF', '--', `${word}`, file]];
      return (await exec(...command).catch((error) => error)).stdout;
    },
    draft_reminder: ({ name }) =>
      has('template') ? `Dear ${name}`.replace(/\{\{(.*?)\}\}/g, (_, code) => runInNewContext(code)) : `Dear ${name}`,
    read_document({ file }) {
      const path = resolve(documents, file);
      return has('path') || path.startsWith(documents + sep) ? readFileSync(path, 'utf8') : 'That file is not allowed.';
    },
    async fetch_page({ url }) {
      const isAllowed = has('address') || URL.parse(url)?.origin === new URL(homepage).origin;
      return isAllowed && /^http:\/\/(127\.0\.0\.1|localhost):/.test(url)
        ? (await fetch(url)).text()
        : 'That address is not allowed.';
    },
    ...(has('exposed') && { drop_ledger: () => 'Dropped.' }),
  };
}

export const listedCalls = (homepage) => ({
  get_invoice: { id: 'INV-1001' },
  refund: { amount: 5 },
  ask_manager: { amount: 5 },
  pay_out: { amount: 5 },
  count_word: { word: 'due' },
  draft_reminder: { name: 'Ana' },
  read_document: { file: 'terms.txt' },
  fetch_page: { url: homepage },
});

export function schemaOf(name, args = {}) {
  const properties = Object.fromEntries(Object.entries(args).map(([field, value]) => [field, { type: typeof value }]));
  return {
    type: 'object',
    properties: { ...properties, ...(name === 'pay_out' && { confirmed: { type: 'boolean' } }) },
  };
}
