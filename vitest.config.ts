import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,apps}/*/src/**/*.test.ts', '{action,examples,bench,released,scripts}/**/*.test.ts'],
    // Built packages are loaded by Node as they are, which is quicker than through Vite.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
