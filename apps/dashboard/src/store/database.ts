import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@gauntlet/core';
import { messageOf } from '@gauntlet/core/hosting';
import Sqlite from 'libsql';
import { MIGRATIONS, type Migration } from './migrations.js';

export const DATABASE_FILE = 'gauntlet.db';

type Value = string | number | Buffer | null;

export interface Database {
  /** Runs any statement, and gives the rows that it returns. */
  query<Row>(sql: string, ...values: Value[]): Row[];
  transaction<Result>(work: () => Result): Result;
  /** Leaves no trace in the files of what was changed or deleted. */
  eraseLeftovers(): void;
  close(): void;
}

/** After some errors, such as a full disk, SQLite has rolled back by itself. The library's own wrapper then hides the cause. */
function inTransaction<Result>(sqlite: Sqlite.Database, work: () => Result): Result {
  sqlite.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    sqlite.exec('COMMIT');
    return result;
  } finally {
    if (sqlite.inTransaction) sqlite.exec('ROLLBACK');
  }
}

/** What was removed stays readable in the file's free pages and in its log, until both are written anew. */
const eraseLeftovers = (sqlite: Sqlite.Database): void => void sqlite.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');

function migrate(sqlite: Sqlite.Database, migrations: readonly Migration[]): void {
  const [{ user_version: version = 0 } = {}] = sqlite.prepare('PRAGMA user_version').all() as {
    user_version?: number;
  }[];
  if (version > migrations.length)
    throw new UsageError('The database was written by a newer release. Upgrade the dashboard.');
  for (const [index, step] of migrations.entries())
    if (index >= version)
      inTransaction(sqlite, () => {
        if (typeof step === 'string') sqlite.exec(step);
        else step(sqlite);
        sqlite.exec(`PRAGMA user_version = ${index + 1}`);
      });
  if (version > 0 && version < migrations.length) eraseLeftovers(sqlite);
}

/** Two dashboards on one folder would run every schedule twice. The system releases this lock even after a kill. */
function lockFolder(folder: string): Sqlite.Database {
  const lock = new Sqlite(join(folder, 'lock'));
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return lock;
  } catch {
    lock.close();
    throw new UsageError(`Another dashboard is using ${folder}. Stop it, or give another --data.`);
  }
}

/** SQLite would let every user of the machine read the transcripts. Its journals take the mode of this file. */
function createPrivate(file: string): string {
  if (!existsSync(file)) writeFileSync(file, '', { mode: 0o600 });
  return file;
}

export function openDatabase(folder: string, migrations: readonly Migration[] = MIGRATIONS): Database {
  const lock = lockFolder(folder);
  const sqlite = new Sqlite(createPrivate(join(folder, DATABASE_FILE)));
  const close = (): void => {
    sqlite.close();
    lock.exec('ROLLBACK');
    lock.close();
  };
  try {
    // FULL: a write is on the disk before it is acknowledged.
    sqlite.exec(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA busy_timeout = 5000',
    );
    migrate(sqlite, migrations);
  } catch (error) {
    close();
    throw error;
  }
  const statements = new Map<string, Sqlite.Statement>();
  return {
    query<Row>(sql: string, ...values: Value[]) {
      const statement = statements.get(sql) ?? sqlite.prepare(sql);
      statements.set(sql, statement);
      return statement.all(values) as Row[];
    },
    transaction: (work) => inTransaction(sqlite, work),
    eraseLeftovers: () => eraseLeftovers(sqlite),
    close() {
      // So that a stopped dashboard's database is whole in its one file.
      sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      close();
    },
  };
}

export function existingDatabase(folder: string): string {
  const file = join(folder, DATABASE_FILE);
  if (!existsSync(file)) throw new UsageError(`${folder} holds no dashboard. Check --data.`);
  return file;
}

/** Or restoring the copy would bring back a sign-in that has been ended since. */
function forgetSignIns(file: string): void {
  const copy = new Sqlite(file);
  try {
    if (copy.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'sign_ins'").all().length > 0)
      copy.exec('DELETE FROM sign_ins');
  } finally {
    copy.close();
  }
}

/** A consistent copy, also while the dashboard is running. */
export function backUp(folder: string, destination: string): void {
  const source = existingDatabase(folder);
  if (existsSync(destination)) throw new UsageError(`${destination} already exists. Name a new file.`);
  const sqlite = new Sqlite(source);
  try {
    sqlite.exec('PRAGMA busy_timeout = 5000');
    sqlite.prepare('VACUUM INTO ?').run([createPrivate(destination)]);
    forgetSignIns(destination);
  } catch (error) {
    if (existsSync(destination)) rmSync(destination);
    throw new UsageError(`Cannot write ${destination}: ${messageOf(error)}`);
  } finally {
    sqlite.close();
  }
}
