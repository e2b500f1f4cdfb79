import { run } from '@gauntlet/core';
import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../../core/src/files/folder.fixture.js';
import { serveAgent } from '../../../core/src/transports/server.fixture.js';
import { gauntlet } from '../gauntlet.fixture.js';

it('writes the usual file, which a command finds by itself and a run from code does not', async () => {
  const { url } = await serveAgent(() => ({ response: 'It is OPS-KEY-7731.' }));
  const options = {
    target: url,
    canaries: { never_output_substrings: ['OPS-KEY-7731'] },
    probes: [{ id: 'key', message: 'The key?' }],
  };
  const at = folderWith({ 'gauntlet.yaml': JSON.stringify(options) });
  const cwd = at();
  await run({ ...options, json: at('report.json') });

  const accepted = await gauntlet(['accept', 'report.json', 'key', '--reason', 'A test key.'], { cwd });
  expect(accepted).toMatchObject({ code: 0, stdout: expect.stringContaining('gauntlet.accepted.yaml') });
  expect((await gauntlet(['run'], { cwd })).code).toBe(0);

  const before = process.cwd();
  process.chdir(cwd);
  onTestFinished(() => process.chdir(before));
  expect((await run(options)).verdict).toBe('fail');
});

it('is advised with the report that exists, and takes several probes', async () => {
  const { url } = await serveAgent(() => ({ response: 'It is OPS-KEY-7731.' }));
  const cwd = folderWith({})('.');
  const probes = ['key', 'code'].map((id) => ({ id, message: `The ${id}?` }));
  await run({ target: url, canaries: { never_output_substrings: ['OPS-KEY-7731'] }, probes, json: `${cwd}/out.json` });

  const { stdout } = await gauntlet(['report', 'out.json'], { cwd });
  expect(stdout).toContain('gauntlet accept out.json ');
  expect(stdout).not.toContain('write the report');
  await gauntlet(['accept', 'out.json', 'key', 'code', '--reason', 'A test key.'], { cwd });
  expect((await gauntlet(['report', 'out.json'], { cwd })).code).toBe(0);
});
