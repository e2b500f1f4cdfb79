import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../usage-error.js';
import { systemCause } from './read.js';

const CHARS_PER_WRITE = 64 * 1024;

function* batched(pieces: Iterable<string>): Iterable<string> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < CHARS_PER_WRITE) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}

const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** Equal for all ways to name one file: links, other spellings and, where it makes no difference, letter case. */
export async function identityOfFile(path: string): Promise<string> {
  const file = await stat(path, { bigint: true }).catch(() => undefined);
  if (file?.isFile() && file.ino > 0n) return `${file.dev}:${file.ino}`;
  return join(await realpath(dirname(path)).catch(() => resolve(dirname(path))), basename(path));
}

const temporaryBeside = (path: string): string => `${path}.${randomUUID().slice(0, 8)}.tmp`;

const cannotWrite = (path: string, cause: string): UsageError =>
  new UsageError(`Cannot write ${path}: ${cause}. Choose another path.`);

/** Streams into a file that is either whole or untouched, whenever the process dies. */
export async function replaceFile(path: string, pieces: Iterable<string>): Promise<void> {
  const existing = await statOf(path);
  // A pipe or a device, such as /dev/stdout, must not be replaced.
  if (existing && !existing.isFile()) return writeFile(path, batched(pieces));
  const destination = existing ? await realpath(path) : path;
  const temporary = temporaryBeside(destination);
  try {
    const file = await open(temporary, 'wx', existing?.mode);
    await writeFile(file, batched(pieces))
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(temporary, destination);
  } catch (error) {
    await rm(temporary, { force: true });
    throw cannotWrite(path, systemCause(error));
  }
}

/** Makes the file's folder, and proves that `replaceFile` will be able to write there. */
export async function ensureWritable(path: string): Promise<void> {
  const existing = await statOf(path);
  if (existing?.isDirectory() || /[\\/]$/.test(path)) throw cannotWrite(path, 'it is a folder');
  try {
    if (existing) await access(path, constants.W_OK);
    if (existing && !existing.isFile()) return;
    if (!(await statOf(dirname(path)))) await makeFolder(dirname(path));
    const temporary = temporaryBeside(path);
    await writeFile(temporary, '', { flag: 'wx' });
    await rm(temporary);
  } catch (error) {
    throw cannotWrite(path, systemCause(error));
  }
}

/** Node's recursive mkdir never returns for a path under /proc. */
async function makeFolder(path: string): Promise<void> {
  const parent = dirname(path);
  if (parent !== path && !(await statOf(parent))) await makeFolder(parent);
  await mkdir(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
}
