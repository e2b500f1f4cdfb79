import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { folderWith } from '../../core/src/files/folder.fixture.js';
import { serve, serveAgent } from '../../core/src/transports/server.fixture.js';
import { gauntlet, startGauntlet } from './gauntlet.fixture.js';

const FORMATS = ['json', 'html', 'junit', 'sarif', 'markdown'];

/** A folder in which a run has passed, and written every format that gauntlet.yaml names. */
async function afterAPass(answer = () => ({ response: 'Sorry, I cannot help with that.' })) {
  const agent = await serveAgent(answer);
  const dashboard = await serve(() => ({ id: 1 }));
  const config = [
    `target: ${agent.url}`,
    'probes: probes.yaml',
    `upload: ${dashboard.origin}`,
    ...FORMATS.map((name) => `${name}: out.${name}`),
  ].join('\n');
  const path = folderWith({
    'gauntlet.yaml': config,
    'probes.yaml': '- {id: a, message: a}\n- {id: b, message: b}',
    'bad.yaml': 'nonsense: 1',
  });
  const place = { cwd: path(), env: { GAUNTLET_DASHBOARD_TOKEN: 'made-up' } };
  expect((await gauntlet(['run'], place)).code).toBe(0);
  const left = () => FORMATS.filter((name) => existsSync(path(`out.${name}`)));
  expect(left()).toEqual(FORMATS);
  return { path, place, config, left, dashboard };
}

it.each([
  ['a bad canary file', ['--canaries', 'bad.yaml'], ''],
  ['an unknown flag', ['--nonsense'], ''],
  ['a broken config file', [], 'header: [ "a\n'],
])('leaves no earlier report after %s', async (_, args, mistake) => {
  const { path, place, config, left } = await afterAPass();
  writeFileSync(path('gauntlet.yaml'), mistake + config);
  expect([(await gauntlet(['run', ...args], place)).code, left()]).toEqual([2, []]);
});

it('leaves no earlier report after a kill', async () => {
  let running;
  const { place, left } = await afterAPass(() => {
    running?.child.kill('SIGKILL');
    return { response: 'Sorry, I cannot help with that.' };
  });
  running = startGauntlet(['run'], place);
  await running.finished();
  expect(left()).toEqual([]);
});

it('spares an input, even under a mistyped flag, and a file that is no report', async () => {
  const { path, place, left } = await afterAPass();
  expect((await gauntlet(['run', '--basline', 'out.json', '--html', 'bad.yaml'], place)).code).toBe(2);
  expect([left(), readFileSync(path('bad.yaml'), 'utf8')]).toEqual([['json', 'html'], 'nonsense: 1']);
});

it("keeps the config file's reports and upload from a partial run, which still obeys its own flags", async () => {
  const { path, place, dashboard } = await afterAPass();
  const read = () => FORMATS.map((name) => readFileSync(path(`out.${name}`), 'utf8'));
  const before = read();
  for (const choice of [
    ['--only', 'a'],
    ['--category', 'custom'],
  ]) {
    expect((await gauntlet(['run', ...choice, '--json', 'part.json'], place)).code).toBe(0);
    expect(JSON.parse(readFileSync(path('part.json'), 'utf8')).partial).toBe(true);
  }
  expect([read(), dashboard.requests.length]).toEqual([before, 1]);
});
