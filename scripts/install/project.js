import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PINNED_ON } from './frameworks.js';

/** An empty project outside the checkout, which is deleted on exit. */
export function createProject({ pnpm, latest }) {
  const add = pnpm ? 'pnpm add' : `npm install${latest ? '' : ` --before=${PINNED_ON}`}`;
  const folder = mkdtempSync(join(tmpdir(), 'gauntlet-install-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const project = {
    folder,
    manager: pnpm ? 'pnpm' : 'npm',
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    write: (name, text) => writeFileSync(join(folder, name), text),
    run(command, { exits = 0, cwd = folder, env } = {}) {
      const { status, stdout, stderr } = spawnSync(command, {
        cwd,
        shell: true,
        encoding: 'utf8',
        env: { ...process.env, ...env },
      });
      assert.equal(status, exits, `${command} exited with ${status}.\n${stdout}${stderr}`);
      return stdout;
    },
    install: (packages) => project.run(`${add} --save-dev ${packages.map((name) => `"${name}"`).join(' ')}`),
  };
  project.write('package.json', '{"private": true, "type": "module"}');
  return project;
}
