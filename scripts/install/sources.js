// The ways to install. Each says which of the examples' imports are to name a scoped package.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { CHECKOUT, ROOT, TARBALL } from '../workspaces.js';
import { weigh } from './weigh.js';

function checkWeight(project, name, most) {
  const { packages, megabytes } = weigh(project.folder);
  console.log(`${name} installs ${packages} packages in ${megabytes.toFixed(1)} MB.`);
  assert(packages <= most.packages && megabytes <= most.megabytes, `${name} is over ${JSON.stringify(most)}.`);
}

function installScoped(project, ...names) {
  const workspaces = names.map((name) => `--workspace @gauntlet/${name}`).join(' ');
  project.run(`npm pack ${workspaces} --pack-destination "${project.folder}"`, { cwd: CHECKOUT });
  project.install(names.map((name) => `./gauntlet-${name}-${ROOT.version}.tgz`));
}

export const SOURCES = {
  /** Tools that one package wraps must be recorded and stopped under the other's adapters. */
  tarball(project) {
    project.install([TARBALL]);
    if (project.manager === 'npm') checkWeight(project, 'gauntlet', { packages: 60, megabytes: 45 });
    installScoped(project, 'target-sdk');
    return { 'target-sdk': '@gauntlet' };
  },

  git(project) {
    const url = `git+${pathToFileURL(CHECKOUT)}`;
    const commit = project.run('git rev-parse HEAD', { cwd: CHECKOUT }).trim();
    if (project.manager === 'npm') project.write('.npmrc', 'allow-git=root\n');
    else project.write('pnpm-workspace.yaml', `allowBuilds:\n  "gauntlet@${url}#${commit}": true\n`);
    project.install([url]);
    return {};
  },

  scoped(project) {
    installScoped(project, 'target-sdk');
    checkWeight(project, 'The SDK', { packages: 5, megabytes: 45 });
    installScoped(project, 'core', 'cli');
    checkWeight(project, 'The CLI', { packages: 60, megabytes: 45 });
    installScoped(project, 'adapters', 'dashboard');
    return { 'target-sdk': '@gauntlet', adapters: '@gauntlet' };
  },
};
