// Packs the built package `gauntlet` as gauntlet.tgz, a name that stays the same from version to version.
import { execSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CHECKOUT, ROOT, TARBALL } from './workspaces.js';

const stage = mkdtempSync(join(tmpdir(), 'gauntlet-pack-'));
process.on('exit', () => rmSync(stage, { recursive: true, force: true }));

// These serve only the checkout, and npm would ask each user to approve the script `prepare`.
const { scripts, workspaces, devDependencies, packageManager, ...manifest } = ROOT;
writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
for (const name of [...ROOT.files, 'README.md', 'LICENSE'])
  cpSync(join(CHECKOUT, name), join(stage, name), { recursive: true });
execSync('npm pack --loglevel=warn', { cwd: stage });
copyFileSync(join(stage, `gauntlet-${ROOT.version}.tgz`), TARBALL);
console.log(`In your project, run: npm install --save-dev "${TARBALL}"`);
