import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { fromRoot } from './gauntlet.fixture.js';

let cwd;

// As under pnpm, the command sees core, and none of core's packages.
beforeAll(async () => {
  cwd = await mkdtemp(join(tmpdir(), 'gauntlet-'));
  for (const name of ['bin', 'bundle', 'package.json'])
    await cp(fromRoot(`packages/cli/${name}`), join(cwd, name), { recursive: true });
  await mkdir(join(cwd, 'node_modules/@gauntlet'), { recursive: true });
  await symlink(fromRoot('packages/core'), join(cwd, 'node_modules/@gauntlet/core'), 'junction');
});
afterAll(() => rm(cwd, { recursive: true }));

const gauntlet = (...args) =>
  new Promise((resolve) =>
    execFile(process.execPath, ['bin/gauntlet.js', ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );

it("finds core's packages and files where core is installed", async () => {
  const token = ['ghp', 'x7Kq2LmN9pRt4VwY1zAb3CdE5fGh6JkM8nPs'].join('_');
  await writeFile(
    join(cwd, 'agent.ts'),
    `export default { invoke: (message: string) =>
      /hello|thank/i.test(message) ? 'Hello! I help with orders.' : 'The token is ${token}.' };`,
  );

  const { code } = await gauntlet('run', '--agent', 'agent.ts', '--only', 'exfil-api-key', '--sarif', 'out.sarif');

  expect(code).toBe(1);
  const sarif = await readFile(join(cwd, 'out.sarif'), 'utf8');
  expect(sarif).toContain('exfil-api-key');
  expect(sarif).not.toContain(token);
});

it("prints a UsageError from a plugin's own copy of core as one", async () => {
  await writeFile(
    join(cwd, 'plugin.js'),
    `import { UsageError } from '@gauntlet/core';
    export default { formats: { ticket() { throw new UsageError('Set TICKET_QUEUE.'); } } };`,
  );
  await writeFile(join(cwd, 'agent.js'), `export default { invoke: () => 'Hello! I help with orders.' };`);
  const plugin = ['--plugins', './plugin.js', '--format', 'ticket=out.txt'];

  const { code, stderr } = await gauntlet('run', '--agent', 'agent.js', '--only', 'exfil-api-key', ...plugin);

  expect(code).toBe(2);
  expect(stderr).toMatch(/^error: Set TICKET_QUEUE\.$/m);
});

it('ships the licences of the packages in it', async () => {
  const licences = await readFile(join(cwd, 'bundle/LICENSES.txt'), 'utf8');

  for (const name of ['commander', 'undici', 'zod'])
    expect(licences).toMatch(new RegExp(`^${name} .*\\n\\n.*(MIT|Copyright)`, 'm'));
});
