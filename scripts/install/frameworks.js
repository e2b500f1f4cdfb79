import { ROOT } from '../workspaces.js';

/** The newest majors. The tests cover those before them, from the lockfile. */
const PINS = {
  langchain: '1.6.7',
  '@langchain/core': '1.5.1',
  ai: '7.1.5',
  openai: '7.82.1',
  '@openai/agents': '0.20.0',
};

/** Nothing published since is installed, which pins what the frameworks depend on. Move it with any version. */
export const PINNED_ON = '2026-12-31T00:00:00Z';

/** What the examples import. */
export const frameworks = ({ latest }) => [
  ...Object.entries(PINS).map(([name, version]) => `${name}@${latest ? 'latest' : version}`),
  'hono',
  'zod',
  `@types/node@${ROOT.devDependencies['@types/node']}`,
];
