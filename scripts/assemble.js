// Copies the built workspaces into dist/, which is the package `gauntlet`. There they import each other by path,
// so that installing it never asks a registry for a package of ours.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { VENDORED, vendor } from './assemble/vendor.js';
import { CHECKOUT, WORKSPACES } from './workspaces.js';

const DIST = join(CHECKOUT, 'dist');

const FILE_OF_SPECIFIER = new Map([
  ...VENDORED.map((name) => [name, join(DIST, 'vendor', `${name}.js`)]),
  ...WORKSPACES.flatMap(({ name, manifest }) =>
    Object.entries(manifest.exports).map(([subpath, file]) => [
      posix.join(manifest.name, subpath),
      join(DIST, name, file),
    ]),
  ),
]);

const SPECIFIER = new RegExp(`(?<=(?:from |import |\\()['"])(?:@gauntlet/[\\w/-]+|${VENDORED.join('|')})(?=['"])`, 'g');

function copy({ folder, name, manifest: { files, version, type } }) {
  for (const entry of files.filter((entry) => !entry.startsWith('!')))
    cpSync(join(folder, entry), join(DIST, name, entry), {
      recursive: true,
      filter: (path) => !path.endsWith('.tsbuildinfo'),
    });
  writeFileSync(join(DIST, name, 'package.json'), JSON.stringify({ version, type }));
}

function importByPath(file) {
  const code = readFileSync(file, 'utf8');
  const changed = code.replace(SPECIFIER, (specifier) => {
    const target = FILE_OF_SPECIFIER.get(specifier);
    if (!target) throw new Error(`${file} imports ${specifier}, which no workspace exports.`);
    return relative(dirname(file), target)
      .replaceAll('\\', '/')
      .replace(/^(?!\.)/, './');
  });
  if (changed !== code) writeFileSync(file, changed);
}

rmSync(DIST, { recursive: true, force: true });
for (const workspace of WORKSPACES) copy(workspace);
for (const file of readdirSync(DIST, { recursive: true }))
  if (/\.(js|d\.ts)$/.test(file)) importByPath(join(DIST, file));
await vendor(join(DIST, 'vendor'));
