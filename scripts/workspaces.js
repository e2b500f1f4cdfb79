import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('..', import.meta.url));

export const TARBALL = join(CHECKOUT, 'gauntlet.tgz');

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const ROOT = manifestOf(CHECKOUT);

export const WORKSPACES = ROOT.workspaces
  .map((pattern) => join(CHECKOUT, dirname(pattern)))
  .flatMap((parent) => readdirSync(parent, { withFileTypes: true }))
  .filter((entry) => entry.isDirectory())
  .map(({ parentPath, name }) => join(parentPath, name))
  .map((folder) => ({ folder, name: basename(folder), manifest: manifestOf(folder) }));
