import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../packages/core/src/files/folder.fixture.js';

const check = (...args) => spawnSync(process.execPath, ['scripts/check-folders.js', ...args], { encoding: 'utf8' });

it("finds core's folders in order", () => expect(check()).toMatchObject({ status: 0, stderr: '' }));

it.each([
  ['model/a.ts', "import type { B } from '../run/b.js';"],
  ['run/deep/a.ts', "const b = await import('../../formats/b.js');"],
  ['graders/a.ts', "export { b } from '../index.js';"],
  ['clip.ts', "import './model/b.js';"],
  ['utils/a.ts', ''],
])('refuses %s with "%s"', (file, text) => {
  const path = folderWith();
  mkdirSync(dirname(path(file)), { recursive: true });
  writeFileSync(path(file), text);
  expect(check(path('.'))).toMatchObject({ status: 1, stderr: expect.stringContaining(file) });
});
