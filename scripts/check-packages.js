// Lints each package as it would be published, `gauntlet` from its tarball. Usage: npm run check:packages
import { execSync } from 'node:child_process';
import { TARBALL, WORKSPACES } from './workspaces.js';

const run = (command) => execSync(command, { stdio: 'inherit' });

for (const path of [TARBALL, ...WORKSPACES.map(({ folder }) => folder)]) {
  run(`publint --strict "${path}"`);
  run(`attw --profile esm-only --format ascii ${path === TARBALL ? '' : '--pack'} "${path}"`);
}
