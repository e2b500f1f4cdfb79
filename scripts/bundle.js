// Bundles the compiled command line, because Node takes longer to load hundreds of modules than to run a small test.
import assert from 'node:assert';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licencesOf } from './bundle/licences.js';
import { oneCommonFile, onlyUsedBuiltins, ownModules, parsedLibrary, undiciAgents } from './bundle/plugins.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, 'packages/cli/bundle');
const core = join(root, 'packages/core/dist');

await rm(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['packages/cli/dist/main.js'],
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // For the CommonJS packages, which require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  mainFields: ['module', 'main'],
  inject: ['scripts/bundle/unoptimised-wasm.js'],
  plugins: [
    parsedLibrary(core),
    ownModules(core),
    onlyUsedBuiltins,
    oneCommonFile([join(core, 'index.js'), join(core, 'internal.js')]),
    undiciAgents(join(core, 'dispatcher.js')),
  ],
  metafile: true,
});
// esbuild gives a lazily imported CommonJS package a default export alone, so its names would be undefined.
for (const { imports } of Object.values(metafile.inputs))
  for (const { kind, path } of imports)
    assert(
      kind !== 'dynamic-import' || metafile.inputs[path]?.format !== 'cjs',
      `${path} is CommonJS. Import it from a module of our own, and load that one lazily.`,
    );
await writeFile(join(outdir, 'LICENSES.txt'), await licencesOf(Object.keys(metafile.inputs), root));
