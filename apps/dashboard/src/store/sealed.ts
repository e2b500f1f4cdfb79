// All that the database holds encrypted. A new encrypted column must be added here, or a change of key would lose it.
import type { Vault } from '../secrets/vault.js';
import type { Database } from './database.js';

const sealedRows = ({ query }: Database): { id: number; secrets: string }[] =>
  query('SELECT id, secrets FROM agents WHERE secrets IS NOT NULL');

export function isSealedWith(database: Database, vault: Vault): boolean {
  const rows = sealedRows(database);
  try {
    for (const { secrets } of rows) vault.open(secrets);
    return true;
  } catch {
    return false;
  }
}

/** Changes all or nothing. */
export const reseal = (database: Database, from: Vault, to: Vault): void =>
  database.transaction(() => {
    for (const { id, secrets } of sealedRows(database))
      database.query('UPDATE agents SET secrets = ? WHERE id = ?', to.seal(from.open(secrets)), id);
  });
