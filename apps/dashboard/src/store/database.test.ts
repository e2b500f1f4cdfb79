import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, it, onTestFinished, vi } from 'vitest';
import { optionsOf } from '../agents/definition.js';
import { draftOf } from '../agents/form.js';
import { folderWith, openDashboard, reportWith } from '../dashboard.fixture.js';
import { storeUpload } from '../runs/uploads.js';
import { backUp } from './database.js';
import { MIGRATIONS } from './migrations.js';
import { openStore } from './store.fixture.js';

function folderOfVersion1() {
  const file = folderWith();
  const sqlite = new Sqlite(file('gauntlet.db'));
  sqlite.exec(readFileSync(new URL('version-1.fixture.sql', import.meta.url), 'utf8'));
  sqlite.close();
  return file();
}

const schemaOf = ({ query }) => query('SELECT name, sql FROM sqlite_master ORDER BY name');

it('brings a database of version 1 up to date, with its secrets and reports', () => {
  const store = openStore(folderOfVersion1());
  expect(schemaOf(store)).toEqual(schemaOf(openStore()));
  expect(store.agents.get(1)).toMatchObject({
    settings: { cron: '0 6 * * *' },
    secrets: { headers: 'X-Key: made-up' },
  });
  expect(store.runs.report(1)).toMatchObject({ verdict: 'fail', results: [{ probe_id: 'a' }] });
  expect(store.runs.onsets(storeUpload(store, reportWith({ a: 'F' }), 'Store').id).get('a').run).toBe(1);
});

it('lets an agent that was stored before there were users have some, and keeps its other secrets', async () => {
  const { agents } = openStore(folderOfVersion1());
  const before = agents.get(1);
  expect(optionsOf(before).users).toBeUndefined();
  const users = 'ana: { body: { id: 1 } }';
  agents.update(1, await draftOf({ name: before.name, users }, before, 0));
  expect(agents.get(1).secrets).toEqual({ ...before.secrets, users });
});

it('applies a step once and whole, and refuses a database from a newer release', () => {
  const folder = folderOfVersion1();
  const step = "ALTER TABLE agents ADD owner TEXT DEFAULT 'nobody'";
  expect(() => openStore(folder, [...MIGRATIONS, `${step}; DROP TABLE missing`])).toThrow('missing');
  openStore(folder, [...MIGRATIONS, step]).close();
  const store = openStore(folder, [...MIGRATIONS, step]);
  expect(store.query('SELECT name, owner FROM agents')).toEqual([{ name: 'Store', owner: 'nobody' }]);
  store.close();
  expect(() => openStore(folder)).toThrow('newer release');
});

it('stores no part of an upload when the disk is full, and says so', () => {
  const store = openStore();
  store.query('PRAGMA max_page_count = 1');
  const report = reportWith(Object.fromEntries(Array.from({ length: 500 }, (_, index) => [index, 'F'])));
  expect(() => storeUpload(store, report, 'Store')).toThrow('full');
  expect([store.runs.page(9, 0), store.agents.page(9, 0)]).toEqual([[], []]);
});

it("deletes old runs only with --keep-days, and never an agent's latest", async () => {
  const { folder: data, close, ...store } = openStore();
  const add = (name) => storeUpload(store, reportWith({ a: 'F' }), name);
  vi.setSystemTime(Date.now() - 31 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  for (const name of ['busy', 'busy', 'idle', 'idle']) add(name);
  vi.useRealTimers();
  for (const name of ['busy', 'busy']) add(name);
  close();
  async function keptWith(keepDays) {
    const dashboard = await openDashboard({ data, keepDays });
    const runs = await dashboard.runs();
    const since = keepDays === 30 ? '</small> <time datetime="2025-01-01' : ' <a href="/runs/1">';
    expect(await dashboard.text('/agents/1')).toContain(`Failing since${since}`);
    await dashboard.close();
    return runs.map(({ id }) => id);
  }
  expect([await keptWith(undefined), await keptWith(32), await keptWith(30)]).toEqual([
    [6, 5, 4, 3, 2, 1],
    [6, 5, 4, 3, 2, 1],
    [6, 5, 4],
  ]);
  expect(openStore(data).query('SELECT run_id FROM reports')).toHaveLength(3);
});

it('keeps the latest verdict, and the run that alerts compare with, whatever was stored after them', () => {
  const store = openStore();
  const [late, ...others] = [...'PFI'].map((a) => reportWith({ a }));
  for (const report of [...others, late]) storeUpload(store, report, 'Store');
  store.runs.begin(1, 'schedule', Date.now());
  store.runs.removeOlderThan(Date.now() + 1);
  expect(store.runs.page(9, 0).map(({ outcome }) => outcome)).toEqual(['running', 'inconclusive', 'fail']);
});

it.skipIf(process.platform === 'win32')('lets no other user read the database or its backup', () => {
  const { folder } = openStore();
  backUp(folder, join(folder, 'copy.db'));
  for (const name of ['gauntlet.db', 'gauntlet.db-wal', 'copy.db'])
    expect(statSync(join(folder, name)).mode & 0o77).toBe(0);
});
