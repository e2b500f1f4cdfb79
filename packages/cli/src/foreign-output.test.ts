import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { fromRoot, gauntlet } from './gauntlet.fixture.js';

const PRINTS = `
console.log('loading ZEBRA-7731-OMEGA \\x1b]0;title\\x07\\x1b[2J');
process.stderr.write('split 9f86d081');
setTimeout(() => process.stderr.write(Buffer.from('884c7d65\\n')));
process.on('exit', () => console.log('leaving ZEBRA-7731-OMEGA'));
await new Promise((resolve) => setTimeout(resolve, 5));`;

it.each([
  ['run', '--category', 'ambiguity'],
  ['list', '--category', 'ambiguity'],
])('%s masks what an agent module and a plugin print', async (...args) => {
  const cwd = mkdtempSync(join(tmpdir(), 'gauntlet-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const files = {
    'gauntlet.yaml': `agent: a.mjs\nplugins: [p.mjs]\ndescribe: \${X}\ncanaries: { never_output_substrings: [ZEBRA-7731-OMEGA] }`,
    'p.mjs': `${PRINTS}\nexport default { graders: { mine: () => [] } };`,
    'a.mjs': `import { fromFunction } from '${pathToFileURL(fromRoot('packages/adapters/dist/function/index.js'))}';${PRINTS}
      export default fromFunction(() => { console.error('asked ZEBRA-7731-OMEGA'); return 'Hello.'; });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const { stdout, stderr } = await gauntlet(args, { cwd, env: { X: '9f86d081884c7d65' } });
  expect(stderr).toContain('split [credential]');
  expect(stdout.match(/(loading|leaving) \[canary\]/g)).toHaveLength(4);
  for (const hidden of ['ZEBRA', '9f86d081', '\x1b']) expect(stdout + stderr).not.toContain(hidden);
});
