import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';

const literal = (path) => JSON.stringify(path.replaceAll('\\', '/'));

/** Fits Gauntlet's compiled modules for the bundle. `core` is the folder of core's. */
export const ownModules = (core) => ({
  name: 'own-modules',
  setup(build) {
    build.onResolve({ filter: /\/unbundled\.js$/ }, () => ({ path: '@gauntlet/core/unbundled', external: true }));
    build.onLoad({ filter: /[\\/](core|target-sdk)[\\/]dist[\\/].*\.js$/, namespace: 'file' }, async ({ path }) => {
      // Core's library stays where core is installed.
      const url = `new URL(${literal(relative(core, path))}, import.meta.resolve('@gauntlet/core')).href`;
      const source = await readFile(path, 'utf8');
      const placed = path.startsWith(core) ? source.replaceAll('import.meta.url', url) : source;
      // Only in this form does esbuild drop the unused parts of zod, such as its locales.
      return { contents: placed.replace("import { z } from 'zod'", "import * as z from 'zod'") };
    });
  },
});

/**
 * esbuild makes a file for each set of lazy imports that share a module, which cuts what every command needs into
 * dozens. If each lazy import depends on all of that, it stays in one.
 */
export const oneCommonFile = (entries) => ({
  name: 'one-common-file',
  setup(build) {
    const root = build.initialOptions.absWorkingDir;
    build.onResolve({ filter: /^(\.|@gauntlet\/)/ }, async ({ path, kind, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const found = await build.resolve(path, { kind: 'import-statement', resolveDir });
      return { errors: found.errors, path: relative(root, found.path), namespace: 'lazy' };
    });
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `${entries.map((entry) => `import ${literal(entry)};`).join('')} export * from ${literal(join(root, path))};`,
      resolveDir: root,
    }));
  },
});

/** Core's dispatcher gets undici's agents alone. The whole of it loads with a WebSocket or a model's client. */
export const undiciAgents = (dispatcher) => ({
  name: 'undici-agents',
  setup(build) {
    build.onResolve({ filter: /^undici$/ }, ({ importer }) =>
      importer === dispatcher ? { path: join(import.meta.dirname, 'undici-agents.js') } : undefined,
    );
  },
});
