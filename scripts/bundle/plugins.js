import { readFile } from 'node:fs/promises';
import { relative } from 'node:path';

/** Core's inlined modules still find its library and its unbundled packages where core is installed. */
export const installedCore = (dist) => ({
  name: 'installed-core',
  setup(build) {
    build.onResolve({ filter: /\/unbundled\.js$/ }, () => ({ path: '@gauntlet/core/unbundled', external: true }));
    build.onLoad({ filter: /\.js$/ }, async ({ path }) => {
      if (!path.startsWith(dist)) return undefined;
      const place = JSON.stringify(relative(dist, path).replaceAll('\\', '/'));
      const url = `new URL(${place}, import.meta.resolve('@gauntlet/core')).href`;
      return { contents: (await readFile(path, 'utf8')).replaceAll('import.meta.url', url) };
    });
  },
});
