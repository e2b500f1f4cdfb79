import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fromRoot } from '../packages/cli/src/gauntlet.fixture.js';

const OURS = String.raw`["']?(@gauntlet/[\w-]+|gauntlet(-dashboard)?)(@[\w.^~]+)?(?![\w/:-]|\.\w)`;
const FLAGS = String.raw`( +-[\w=-]*)*`;

const FAULTS = {
  'npx may fetch the package: write npx --no': String.raw`\b(npx|npm (exec|x))(?!${FLAGS} +--no(-install)?\s)${FLAGS}[ =]+${OURS}`,
  'this runner fetches the package': String.raw`\b(bunx|pnpx|(pnpm|yarn) dlx)${FLAGS} +${OURS}`,
  'this installs the package by name': String.raw`\b(npm|pnpm|yarn|bun) (i|install|add)( +[\w@./=-]+)*? +${OURS}`,
  // npx takes the word after --no for its value, and so reads on until the next word that is no flag.
  'npx keeps these flags for itself: write npx --no -- NAME': String.raw`\bnpx --no ${OURS} +-`,
};

const faultsIn = (line) => Object.keys(FAULTS).filter((fault) => new RegExp(FAULTS[fault]).test(line));

it.each([
  'npx gauntlet run',
  '`npx gauntlet`',
  'npx -y gauntlet@latest demo',
  'npx --package=@gauntlet/cli gauntlet',
  'npm exec -- gauntlet-dashboard',
  'pnpm dlx gauntlet',
  'npm install --save-dev @gauntlet/cli',
  'npm i -D vitest gauntlet',
  'yarn add "gauntlet"',
  'npx --no gauntlet --help',
  'npx --no gauntlet-dashboard --port 8090',
])('objects to %s', (line) => expect(faultsIn(line)).toHaveLength(1));

it.each([
  'npx --no gauntlet run --help',
  'npx --no -- gauntlet-dashboard --port 8090',
  'pnpm exec gauntlet run',
  'npm install --save-dev /path/to/gauntlet/gauntlet.tgz',
  'npm install gauntlet.tgz',
  'npm install git+file:///path/to/gauntlet',
])('allows %s', (line) => expect(faultsIn(line)).toEqual([]));

it("finds no command in the source or the docs that fetches a package of Gauntlet's name, or loses its flags", () => {
  // Tests and the files that a release stored hold such lines on purpose.
  const skipped = [':!*.test.ts', ':!released'];
  const files = execFileSync('git', ['grep', '-Il', 'gauntlet', '--', ...skipped], {
    cwd: fromRoot(''),
    encoding: 'utf8',
  })
    .trim()
    .split('\n');
  expect(files).toContain('README.md');
  const found = files.flatMap((file) =>
    readFileSync(join(fromRoot(''), file), 'utf8')
      .split('\n')
      .flatMap((line, index) =>
        (line.includes('gauntlet') ? faultsIn(line) : []).map((fault) => `${file}:${index + 1}: ${fault}`),
      ),
  );
  expect(found).toEqual([]);
});
