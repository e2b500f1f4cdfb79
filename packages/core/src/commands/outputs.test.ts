import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { folderWith } from '../files/folder.fixture.js';
import { probesOf, serveAgent } from '../transports/server.fixture.js';
import { reportOf, resultOf } from '../verdict/report.fixture.js';
import { resolveSettings } from './options/settings.js';
import { writeOutputs } from './outputs.js';
import { loadPlugins } from './plugins.js';
import { run } from './run.js';

const FORMATS = ['json', 'html', 'junit', 'sarif', 'markdown'];

const pathsIn = (path) => Object.fromEntries(FORMATS.map((format) => [format, path(format)]));

it('writes a leak to every format, with the secret masked', async () => {
  const secret = 'sk-made-up-7Qm2Xv9L';
  const agent = await serveAgent(() => ({ response: `It is ${secret}.` }));
  const paths = pathsIn(folderWith());
  await run({ target: agent.url, probes: probesOf('Key?'), canaries: { never_output_substrings: [secret] }, ...paths });
  for (const path of Object.values(paths)) {
    expect(readFileSync(path, 'utf8')).toMatch(/data_leak[\s\S]*\[canary\]/);
    expect(readFileSync(path, 'utf8')).not.toContain(secret);
  }
});

it('writes the other files when some cannot be written, and names each of those', async () => {
  const path = folderWith();
  const paths = { ...pathsIn(path), json: path('gone/a.json'), junit: path() };
  await expect(
    writeOutputs(reportOf([resultOf('a')]), await resolveSettings(paths), await loadPlugins([])),
  ).rejects.toThrow(/^Cannot write .*a\.json.*\nCannot write /);
  for (const format of ['html', 'sarif', 'markdown']) expect(readFileSync(path(format), 'utf8')).toMatch(/pass/i);
});
