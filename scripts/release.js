// Changesets sees only workspaces, so this takes the root package, `gauntlet`, along with them.
// Usage: node scripts/release.js version|publish
import { execSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, ROOT } from './workspaces.js';

const run = (command) => execSync(command, { cwd: CHECKOUT, stdio: 'inherit' });

const STEPS = {
  version() {
    run('changeset version');
    const { version } = JSON.parse(readFileSync(join(CHECKOUT, 'packages/core/package.json'), 'utf8'));
    run(`npm pkg set version=${version}`);
    run('npm install --package-lock-only --ignore-scripts');
  },
  publish() {
    run('npm run build');
    run('node scripts/tarball.js');
    // This runs after every commit that leaves no changeset, so the version may be out already.
    const isPublished = spawnSync(`npm view gauntlet@${ROOT.version} version`, { shell: true }).status === 0;
    if (!isPublished) run('npm publish ./gauntlet.tgz');
    run('changeset publish');
  },
};

STEPS[process.argv[2]]();
