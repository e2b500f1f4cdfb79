import { closeSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@gauntlet/core';
import { type Database, existingDatabase, openDatabase } from '../store/database.js';
import { isSealedWith, reseal } from '../store/sealed.js';
import { makeSecret, missingKey, secretInFile, secretInVariable } from './keys.js';
import { createVault } from './vault.js';

/** Holds the new key from before the database needs it until it has replaced the file `key`. */
const PENDING = 'key.new';

/** Settles a change of the key file, also one that a crash cut short: the database says which key counts. */
export function settleKeyChange(database: Database, folder: string): void {
  const pending = secretInFile(PENDING, folder);
  if (pending && isSealedWith(database, createVault(pending))) {
    database.eraseLeftovers();
    renameSync(join(folder, PENDING), join(folder, 'key'));
  } else rmSync(join(folder, PENDING), { force: true });
}

/** A new file's name may be lost in a power cut until its folder is flushed. Windows has no such call. */
function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);
}

function changeKeyInFile(database: Database, folder: string, oldKey: string, chosen: string | undefined): void {
  const newKey = makeSecret(PENDING, folder, chosen);
  try {
    flushFolder(folder);
    reseal(database, createVault(oldKey), createVault(newKey));
  } finally {
    settleKeyChange(database, folder);
  }
}

function changeKeyInVariable(database: Database, folder: string, oldKey: string, newKey: string | undefined): void {
  if (!newKey)
    throw new UsageError(
      'The key is in GAUNTLET_DASHBOARD_KEY. Leave the old one there, and set GAUNTLET_DASHBOARD_NEW_KEY to a long random value.',
    );
  const vault = createVault(newKey);
  // It already is, if this command was cut short before.
  if (!isSealedWith(database, vault)) reseal(database, createVault(oldKey), vault);
  database.eraseLeftovers();
  if (secretInFile('key', folder) === oldKey) rmSync(join(folder, 'key'));
}

/** Encrypts every secret with a new key, which is kept where the old one was. Says where that is. */
export function changeKey(folder: string): 'variable' | 'file' {
  existingDatabase(folder);
  const database = openDatabase(folder);
  try {
    settleKeyChange(database, folder);
    const [inVariable, chosen] = [secretInVariable('key'), secretInVariable('newKey')];
    const oldKey = inVariable ?? secretInFile('key', folder);
    if (!oldKey) throw missingKey();
    if (chosen === oldKey)
      throw new UsageError('GAUNTLET_DASHBOARD_NEW_KEY is the same as the present key. Give it another value.');
    (inVariable ? changeKeyInVariable : changeKeyInFile)(database, folder, oldKey, chosen);
    return inVariable ? 'variable' : 'file';
  } finally {
    database.close();
  }
}
