import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { configDefaults, defineConfig } from 'vitest/config';

/** Mocked modules, traced tools, a tracer and a stand-in provider outlast the file that set them up. */
const CHANGES_ITS_PROCESS = /\bvi\.mock\(|\btraceTool\b|@opentelemetry\/|\bmsw\b|provider\.fixture/;

/** Loading core takes longer than most of these files do, so they share their workers and load it once. */
const sharing = ['packages/core/src', 'apps/dashboard/src']
  .flatMap((folder) =>
    readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: 'utf8' }).map(
      (file) => `${folder}/${file.replaceAll('\\', '/')}`,
    ),
  )
  .filter((file) => file.endsWith('.test.ts'))
  .filter((file) => !CHANGES_ITS_PROCESS.test(readFileSync(join(import.meta.dirname, file), 'utf8')));

const common = {
  // Built packages are loaded by Node as they are, which is quicker than through Vite.
  server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...common,
          name: 'isolated',
          include: ['{packages,apps}/*/src/**/*.test.ts', '{action,examples,bench,released,scripts}/**/*.test.ts'],
          exclude: [...configDefaults.exclude, ...sharing],
        },
      },
      { test: { ...common, name: 'shared', include: sharing, isolate: false, unstubEnvs: true, restoreMocks: true } },
    ],
    // The extra worker uses a core while another waits out a timeout or a retry.
    maxWorkers: availableParallelism() + 1,
  },
});
