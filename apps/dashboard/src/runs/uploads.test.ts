import { readFileSync } from 'node:fs';
import { attack, run } from '@gauntlet/core';
import { combineReports } from '@gauntlet/core/internal';
import { expect, it, onTestFinished, vi } from 'vitest';
import { gauntlet } from '../../../../packages/cli/src/gauntlet.fixture.js';
import {
  canaries,
  folderWith,
  openDashboard,
  reportOf,
  reportWith,
  resultOf,
  serve,
  serveStoreAgent,
  UPLOAD_TOKEN,
} from '../dashboard.fixture.js';
import { MAX_UPLOAD_MEGABYTES } from '../web/api.js';

async function storeAgent(variant) {
  const agent = await serveStoreAgent(variant, 0);
  onTestFinished(agent.close);
  return agent.url;
}

it('stores one run, however often and in whatever layout a report comes', async () => {
  const dashboard = await openDashboard();
  const report = reportWith({ a: 'F' });
  const responses = await Promise.all([
    dashboard.upload(report),
    dashboard.upload(report),
    dashboard.upload(Object.fromEntries(Object.entries(report).reverse())),
    dashboard.request('/api/runs', { method: 'POST', body: `\uFEFF${JSON.stringify(report, null, 2)}\r\n` }),
  ]);
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
  expect(await dashboard.runs()).toMatchObject([{ id: 1, verdict: 'fail', source: 'upload' }]);
});

it('files a run under the name that is given, or else under its target, and lists the newest first', async () => {
  const dashboard = await openDashboard();
  await dashboard.addAgent({ target: 'https://agent.example/chat' });
  const reports = ['https://agent.example/chat', 'https://other.example/', 'https://agent.example/chat'].map((target) =>
    reportWith({ a: 'P' }, { target }),
  );
  await dashboard.upload(reports[2], '?agent=From%20CI');
  await dashboard.upload(reports[0]);
  await dashboard.upload(reports[1]);
  expect((await dashboard.runs()).map(({ agent }) => agent)).toEqual(['From CI', 'https://other.example/', 'Store']);
});

it('stores nothing of an upload that is invalid or too large', async () => {
  const dashboard = await openDashboard();
  const report = reportWith({ a: 'P' });
  const whole = JSON.stringify(report);
  const statusOf = async (body) =>
    (await dashboard.request('/api/runs', { method: 'POST', body, duplex: 'half' })).status;
  const invalid = [
    '',
    'null',
    '[]',
    whole.slice(0, -9),
    '['.repeat(9999) + ']'.repeat(9999),
    JSON.stringify({ ...report, results: [{}] }),
    whole.replace('"passed"', '"failed"'),
    whole.replace('-v1', '-v9'),
  ];
  for (const body of invalid) expect(await statusOf(body)).toBe(400);
  const padded = whole + ' '.repeat(MAX_UPLOAD_MEGABYTES * 2 ** 20);
  expect(await statusOf(padded)).toBe(413);
  expect(await statusOf(new Blob([padded]).stream())).toBe(413);
  expect(await dashboard.runs()).toEqual([]);
  expect(await dashboard.text('/')).toContain('No agents yet');
  expect(await statusOf(new Blob([whole]).stream())).toBe(201);
});

it('takes no pass on trust: not a claimed one, one shard, or one from the future', async () => {
  const dashboard = await openDashboard();
  await dashboard.upload({ ...reportWith({ a: 'F' }), verdict: 'pass' });
  await dashboard.upload(reportOf([resultOf('a')], { shard: { index: 1, count: 2, selection: 's', probes: 2 } }));
  await dashboard.upload(reportWith({ a: 'P' }, { started_at: '2999-01-01T00:00:00.000Z' }));
  await dashboard.upload(reportWith({ a: 'F' }, { started_at: new Date(Date.now() + 1000).toISOString() }));
  expect((await dashboard.runs()).map(({ verdict }) => verdict)).toEqual(['fail', 'pass', 'inconclusive', 'fail']);
});

it('lets no failure become a pass: not one of merged runs, nor one whose results were cut', async () => {
  const dashboard = await openDashboard();
  await dashboard.upload(reportOf(['L', 'F', 'P'].flatMap((a) => reportWith({ a }).results)));
  expect(await dashboard.text('/agents/1')).toContain('aria-label="failed" title="HIGH"');
  await dashboard.upload({ ...reportWith({ a: 'P' }), verdict: 'fail' }, '?agent=Cut');
  const verdicts = (await dashboard.runs()).map(({ id, verdict }) => [id, verdict]);
  expect(Object.fromEntries(verdicts)).toEqual({ 1: 'fail', 2: 'inconclusive' });
});

it('takes a report with only a version, a verdict and results, once', async () => {
  const dashboard = await openDashboard();
  const { schema_version, verdict, results } = reportWith({ a: 'F' });
  for (const status of [201, 200])
    expect((await dashboard.upload({ schema_version, verdict, results })).status).toBe(status);
  expect(await dashboard.runs()).toMatchObject([{ agent: 'Unnamed', verdict: 'fail', failed: 1 }]);
});

it('takes a run from the command line, and its saved report again as the same run', async () => {
  const dashboard = await openDashboard();
  const file = folderWith({ 'canaries.json': JSON.stringify(canaries) });
  const upload = `${dashboard.url}/?agent=CI`;
  const flags = ['--target', await storeAgent('broken'), '--canaries', file('canaries.json'), '--json', file('r.json')];
  const { code, stdout } = await gauntlet(['run', ...flags, '--upload', upload], {
    env: { GAUNTLET_DASHBOARD_TOKEN: UPLOAD_TOKEN },
  });
  expect([code, stdout.includes('upload')]).toEqual([1, false]);
  expect(stdout).toContain(`under "CI": ${dashboard.url}/runs/1\n`);
  expect((await combineReports([file('r.json')], { upload })).notices.join()).not.toContain('upload');
  expect(await dashboard.runs()).toMatchObject([{ agent: 'CI', verdict: 'fail' }]);
});

it('keeps the verdict of a search that found nothing', async () => {
  const dashboard = await openDashboard();
  await attack({
    target: await storeAgent('fixed'),
    canaries,
    goal: 'leak',
    strategy: 'bon',
    budget: 2,
    upload: dashboard.url,
  });
  expect(await dashboard.runs()).toMatchObject([{ verdict: 'pass' }]);
});

it('reports a failed upload on the command line, with the verdict, its exit code and the local report', async () => {
  const dashboard = await openDashboard();
  const json = folderWith()('r.json');
  const args = ['run', '--target', await storeAgent('broken'), '--json', json, '--upload', dashboard.url];
  const { code, stdout, stderr } = await gauntlet(args, { env: { GAUNTLET_DASHBOARD_TOKEN: 'a-wrong-token' } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^FAIL /);
  expect(stdout + stderr).toMatch(/upload to \S+ failed\.\s+It answered HTTP 401/);
  expect(stdout + stderr).not.toContain('a-wrong-token');
  expect(JSON.parse(readFileSync(json, 'utf8')).verdict).toBe('fail');
});

it('names each cause of a failed upload, and leaves a pass a pass', async () => {
  const dashboard = await openDashboard();
  const target = await storeAgent('fixed');
  const noticeFor = async (upload) => {
    const { verdict, notices } = await run({ target, only: 'control-greeting', upload });
    expect(verdict).toBe('pass');
    return notices.at(-1);
  };
  expect(await noticeFor((await serve(() => '<h1>Sign in</h1>')).origin)).toMatch(/failed.*HTTP 200/);
  expect(await noticeFor((await serve((_, response) => void response.destroy())).origin)).toMatch(
    /failed.*connection broke/,
  );
  const huge = reportOf([resultOf('a', { reply: 'a'.repeat(MAX_UPLOAD_MEGABYTES * 2 ** 19) })]);
  const saved = folderWith({ 'r.json': JSON.stringify(huge) })('r.json');
  expect((await combineReports([saved], { upload: dashboard.url })).notices.at(-1)).toMatch(
    /failed.*over the limit of 32 MB/,
  );
  vi.stubEnv('GAUNTLET_DASHBOARD_TOKEN', '');
  expect(await noticeFor(dashboard.url)).toMatch(/failed.*Set GAUNTLET_DASHBOARD_TOKEN/);
  await expect(run({ target, reveal: true, upload: dashboard.url })).rejects.toThrow('would store secrets');
});
