import { execFileSync } from 'node:child_process';
import { createReadStream, truncateSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { expect, it, vi } from 'vitest';
import { MAX_FILE_BYTES } from '../limits.js';
import { fileWith, folderWith } from './folder.fixture.js';
import { readText } from './read.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, createReadStream: vi.fn(fs.createReadStream) };
});

it('refuses a file over its limit without reading it', async () => {
  const path = fileWith('big.json', '');
  truncateSync(path, MAX_FILE_BYTES + 1);
  await expect(readText(path)).rejects.toThrow('over the limit');
  expect(createReadStream).not.toHaveBeenCalled();
});

it.skipIf(process.platform === 'win32')('reads a pipe, up to the limit', async () => {
  const pipe = folderWith()('pipe');
  execFileSync('mkfifo', [pipe]);
  expect((await Promise.all([readText(pipe, 4), writeFile(pipe, 'abcd')]))[0]).toBe('abcd');
  await expect(Promise.all([readText(pipe, 4), writeFile(pipe, 'abcde')])).rejects.toThrow('over the limit');
});
