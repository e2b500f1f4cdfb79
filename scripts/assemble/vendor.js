import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { licencesOf } from '../bundle/licences.js';
import { CHECKOUT } from '../workspaces.js';

/**
 * The libraries that `gauntlet` carries and does not depend on. BullMQ brings an install script, over which pnpm
 * fails an install, and the others bring megabytes that never load. None may be part of a public type.
 */
export const VENDORED = ['bullmq', 'ioredis', 'csv-parse/sync', 'protobufjs', 'tough-cookie'];

/** `export *` would lose the names of a CommonJS library, so they are spelt out. */
const entries = {
  name: 'entries',
  setup(build) {
    build.onResolve({ filter: /^vendor:/ }, ({ path }) => ({
      path: path.slice('vendor:'.length),
      namespace: 'vendor',
    }));
    build.onLoad({ filter: /./, namespace: 'vendor' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => !/^(__esModule|module\.exports)$/.test(name));
      return { contents: `export { ${names} } from '${path}';`, resolveDir: CHECKOUT };
    });
  },
};

/** Writes each library to the folder, as its name with `.js`. */
export async function vendor(outdir) {
  const { metafile } = await build({
    absWorkingDir: CHECKOUT,
    entryPoints: Object.fromEntries(VENDORED.map((name) => [name, `vendor:${name}`])),
    outdir,
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    format: 'esm',
    platform: 'node',
    // Optional to BullMQ: a native speed-up, and backends that the dashboard does not use.
    external: ['msgpackr-extract', 'pg', 'redis'],
    banner: {
      js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);`,
    },
    plugins: [entries],
    metafile: true,
  });
  await writeFile(join(outdir, 'LICENSES.txt'), await licencesOf(Object.keys(metafile.inputs), CHECKOUT));
}
