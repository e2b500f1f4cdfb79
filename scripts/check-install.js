// Installs Gauntlet as a user would, outside the checkout, and tries it there. It needs Node 22, as the frameworks do.
// Usage: node scripts/check-install.js [tarball|git|scoped] [--pnpm] [--latest]
// `tarball` is gauntlet.tgz as it stands, and `git` is the last commit. `--latest` lifts the pins.
import { parseArgs } from 'node:util';
import { frameworks } from './install/frameworks.js';
import { createProject } from './install/project.js';
import { SOURCES } from './install/sources.js';
import { tryAdapters, tryDashboard, tryDemo } from './install/trials.js';
import { typeCheck } from './type-check.js';

const {
  positionals: [source = 'tarball'],
  values: options,
} = parseArgs({ allowPositionals: true, options: { pnpm: { type: 'boolean' }, latest: { type: 'boolean' } } });

const project = createProject(options);
const prefixes = SOURCES[source](project);
project.install(frameworks(options));
tryDemo(project);
tryAdapters(project, prefixes);
typeCheck(project.folder);
await tryDashboard(project);
console.log(`The install from ${source} works with ${project.manager} ${project.run(`${project.manager} -v`).trim()}.`);
