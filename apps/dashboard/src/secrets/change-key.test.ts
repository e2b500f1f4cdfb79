import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { bytesIn, openDashboard } from '../dashboard.fixture.js';
import { openDatabase } from '../store/database.js';
import { isSealedWith, reseal } from '../store/sealed.js';
import { KEY, openStore } from '../store/store.fixture.js';
import { changeKey } from './change-key.js';
import { secretInFile } from './keys.js';
import { createVault } from './vault.js';

const NEW_KEY = 'the new key';
const [oldVault, newVault] = [createVault(KEY), createVault(NEW_KEY)];

/** With a removed agent, whose secrets are still in a free page. */
function storedWith({ key = '', newKey = '' } = {}) {
  vi.stubEnv('GAUNTLET_DASHBOARD_KEY', key).stubEnv('GAUNTLET_DASHBOARD_NEW_KEY', newKey);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { agents, query, folder, close } = openStore();
  for (const name of ['a', 'b', 'removed'])
    agents.add({ name, label: name, settings: {}, secrets: { body: name.repeat(3000) }, next_run_at: null });
  const pieces = query('SELECT secrets FROM agents').flatMap(({ secrets }) => secrets.match(/.{40}/g));
  agents.remove(3);
  close();
  writeFileSync(join(folder, 'key'), KEY);
  const leftovers = (bytes = bytesIn(folder)) => pieces.filter((piece) => bytes.includes(piece));
  expect(leftovers()).not.toEqual([]);
  return { folder, leftovers };
}

function inDatabase(folder, work) {
  const database = openDatabase(folder);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

const opensWith = (folder, vault) => inDatabase(folder, (database) => isSealedWith(database, vault));

it('changes a key in the file, and leaves nothing that the old one opens', () => {
  const { folder, leftovers } = storedWith();
  expect(changeKey(folder)).toBe('file');
  expect(opensWith(folder, createVault(secretInFile('key', folder)))).toBe(true);
  expect(opensWith(folder, oldVault)).toBe(false);
  expect(leftovers()).toEqual([]);
});

it('changes a key in the variable, keeps both keys off the disk, and can be run again', () => {
  const { folder, leftovers } = storedWith({ key: KEY, newKey: NEW_KEY });
  expect([changeKey(folder), changeKey(folder)]).toEqual(['variable', 'variable']);
  expect(opensWith(folder, newVault)).toBe(true);
  expect(leftovers()).toEqual([]);
  for (const key of [KEY, NEW_KEY]) expect(bytesIn(folder)).not.toContain(key);
});

it.each([
  [{ key: KEY }, 'set GAUNTLET_DASHBOARD_NEW_KEY'],
  [{ key: 'wrong', newKey: NEW_KEY }, 'needs the key'],
  [{ newKey: KEY }, 'the same as'],
])('changes nothing with %j', (keys, message) => {
  const { folder } = storedWith(keys);
  expect(() => changeKey(folder)).toThrow(message);
  expect(opensWith(folder, oldVault)).toBe(true);
});

it('changes no secret if it fails on a later one', () => {
  const { folder } = storedWith();
  inDatabase(folder, ({ query }) => query("UPDATE agents SET secrets = 'broken' WHERE id = 2"));
  expect(() => changeKey(folder)).toThrow('needs the key');
  inDatabase(folder, ({ query }) => query('DELETE FROM agents WHERE id = 2'));
  expect([opensWith(folder, oldVault), secretInFile('key', folder)]).toEqual([true, KEY]);
});

it.each([
  ['before', KEY],
  ['after', NEW_KEY],
])('starts after a crash %s the secrets were changed', async (when, key) => {
  const { folder, leftovers } = storedWith();
  writeFileSync(join(folder, 'key.new'), NEW_KEY);
  if (when === 'after') inDatabase(folder, (database) => reseal(database, oldVault, newVault));
  const dashboard = await openDashboard({ data: folder });
  expect((await dashboard.request('/agents/1')).status).toBe(200);
  expect([secretInFile('key', folder), existsSync(join(folder, 'key.new'))]).toEqual([key, false]);
  expect(leftovers().length > 0).toBe(when === 'before');
});
