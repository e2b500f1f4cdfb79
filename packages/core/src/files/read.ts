import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { MAX_FILE_BYTES, MEBIBYTE } from '../limits.js';
import { messageOf, UsageError } from '../usage-error.js';

/** A pipe has no size to ask for, so it is read up to the limit. */
export async function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  const cannotRead = (error: unknown): never => {
    throw new UsageError(`Cannot read ${path}: ${systemCause(error)}. Check the path.`);
  };
  const { size } = await stat(path).catch(cannotRead);
  if (size <= maxBytes) {
    const bytes = await buffer(createReadStream(path, { end: maxBytes, highWaterMark: MEBIBYTE })).catch(cannotRead);
    if (bytes.length <= maxBytes) return bytes;
  }
  throw new UsageError(`${path} is over the limit of ${maxBytes / MEBIBYTE} MB. Split it.`);
}

export async function readText(path: string, maxBytes = MAX_FILE_BYTES): Promise<string> {
  const bytes = await readBytes(path, maxBytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8 text. Save it with the encoding UTF-8 (in a spreadsheet, "CSV UTF-8").`);
  }
}

/** "no such file or directory", without the code and the system call. */
export function systemCause(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}
