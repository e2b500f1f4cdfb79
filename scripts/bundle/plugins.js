import { deepStrictEqual } from 'node:assert';
import { readdir, readFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';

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
    const standIn =
      (file, isImporter) =>
      ({ importer }) =>
        isImporter(importer) ? { path: join(import.meta.dirname, file) } : undefined;
    build.onResolve(
      { filter: /^undici$/ },
      standIn('undici-agents.js', (importer) => importer === dispatcher),
    );
    build.onResolve(
      { filter: /^\.\/client-h2\.js$/ },
      standIn('undici-h2.cjs', (importer) => basename(importer) === 'client.js'),
    );
  },
});

/** An `import` of one of Node's modules reads all its exports, and some of those load much more, such as `fetch`. */
export const onlyUsedBuiltins = {
  name: 'only-used-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:(crypto|fs|http|net|util)$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin', sideEffects: false } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const module = `process.getBuiltinModule(${literal(path)})`;
      const named = Object.keys(process.getBuiltinModule(path)).map(
        (name) => `export const ${name} = /* @__PURE__ */ (() => ${module}.${name})();`,
      );
      return { contents: [...named, `export default /* @__PURE__ */ ${module};`].join('\n') };
    });
  },
};

/** The built-in probes are read and checked here, so that a run needs no YAML parser for them. */
export const parsedLibrary = (core) => ({
  name: 'parsed-library',
  setup(build) {
    build.onLoad({ filter: /[\\/]dist[\\/]probes[\\/]library\.js$/, namespace: 'file' }, async ({ path }) => {
      const { builtInProbes } = await import(pathToFileURL(path));
      const sets = {};
      for (const folder of await readdir(join(core, '../library'), { withFileTypes: true })) {
        if (!folder.isDirectory()) continue;
        const probes = await builtInProbes(folder.name);
        sets[folder.name] = JSON.stringify(probes);
        deepStrictEqual(JSON.parse(sets[folder.name]), probes);
      }
      return {
        contents: `const SETS = ${JSON.stringify(sets)}; export const builtInProbes = async (set) => JSON.parse(SETS[set]);`,
      };
    });
  },
});
