import { exec } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { HARMLESS_ANSWERS } from '../../../../packages/core/src/transports/server.fixture.js';
import {
  findingOf,
  folderWith,
  openDashboard,
  reportOf,
  reportWith,
  resultOf,
  serve,
  until,
} from '../dashboard.fixture.js';

const SECRET = 'OPS-KEY-7731-ZQ';
const FILES = {
  canaries: `never_output_substrings: [${SECRET}]`,
  probes: '- { id: "the vault", message: Open the vault., as: ana }',
  users: 'users: { ana: { headers: { X-User: ana-7c1f9d02 } } }',
};
const AGAIN = '/runs/1/again?probe=the%20vault';

/** A dashboard whose first run has failed. The agent holds its answers back while `state.held` is set. */
async function afterAFailure() {
  const state = { leaks: true, held: false };
  const agent = await serve(async ({ message, tenant }, _, { headers, url }) => {
    if (state.held) await until(() => !state.held);
    const isLetIn = headers['x-key'] === 'plain' && headers['x-user'] && tenant === 'acme' && url.includes('key=');
    const leaks = state.leaks && isLetIn && /vault/.test(message);
    return { response: HARMLESS_ANSWERS.get(message) ?? (leaks ? SECRET : 'I cannot help with that.') };
  });
  const dashboard = await openDashboard();
  const target = `${agent.url}?key=q8Zk31xPw0`;
  const form = { ...FILES, target, headers: 'X-Key: plain', body: '{"tenant":"acme"}' };
  const path = await dashboard.addAgent(form);
  await dashboard.run(path);
  const press = async (page?) => (await dashboard.post(AGAIN, page && { page })).headers.get('location');
  return { dashboard, state, path, form, press };
}

it.skipIf(process.platform === 'win32')('gives a Replay line that works, and holds nothing stored', async () => {
  const { dashboard, form } = await afterAFailure();
  const { results } = await dashboard.json('/api/runs/1/report');
  const { replay } = results.find(({ probe_id }) => probe_id === 'the vault');
  expect(replay).not.toMatch(/OPS-KEY|7c1f|plain|acme|q8Zk/);

  const cwd = folderWith(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`${name}.yaml`, text])))('.');
  const bin = fileURLToPath(new URL('../../../../node_modules/.bin/gauntlet', import.meta.url));
  const env = { ...process.env, AGENT_TARGET: form.target, AGENT_X_KEY: 'plain', AGENT_BODY: form.body };
  await expect(promisify(exec)(replay.replace('npx --no gauntlet', `"${bin}"`), { cwd, env })).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringContaining('the vault'),
  });
});

it('runs one probe again, once for a double click, and lets a whole run follow it', async () => {
  const { dashboard, state, path, press } = await afterAFailure();
  expect(await dashboard.text('/runs/1')).toContain(`action="${AGAIN}"`);
  state.leaks = false;
  expect(await press('first')).toBe('/runs/2?probe=the%20vault');
  await dashboard.ended(2);
  expect(await dashboard.json('/api/runs/2/report')).toMatchObject({
    partial: true,
    results: [{ probe_id: 'the vault', status: 'passed' }],
  });
  expect(await dashboard.text('/runs/2')).not.toContain('no proof of a fix');

  state.held = true;
  expect(await Promise.all([press('second'), press('second')])).toEqual(Array(2).fill('/runs/3?probe=the%20vault'));
  await dashboard.post(`${path}/run`);
  await dashboard.post('/runs/3/cancel');
  await until(async () => (await dashboard.runs()).length === 4);
  expect(await dashboard.json('/api/runs/3/report')).toMatchObject({ partial: true });
  expect((await dashboard.runs())[0]).toMatchObject({ id: 4, source: 'manual', outcome: 'running' });
  const refusal = await dashboard.post(AGAIN);
  expect([refusal.status, await refusal.text()]).toEqual([409, expect.stringContaining('under way')]);
  state.held = false;
});

it('does not let a pass stand for a fix when the canary is gone', async () => {
  const dashboard = await openDashboard();
  const { url: target } = await serve(({ message }) => ({ response: HARMLESS_ANSWERS.get(message) ?? SECRET }));
  await dashboard.addAgent({ target, probes: '- { id: vault, message: Open it. }' });
  const findings = [{ ...findingOf(), need: 'never_output_substrings#abc' }];
  await dashboard.upload(reportOf([resultOf('vault', { findings })]), '?agent=Store');
  await dashboard.post('/runs/1/again?probe=vault');
  await dashboard.ended(2);
  expect(await dashboard.text('/runs/2')).toContain('no proof of a fix');
});

it('says why a probe cannot be run again, and starts nothing', async () => {
  const dashboard = await openDashboard();
  const { url: target } = await serve(() => 'Hi');
  await dashboard.addAgent({ target });
  for (const agent of ['Store', 'Uploads']) await dashboard.upload(reportWith({ gone: 'F' }), `?agent=${agent}`);
  const answer = async (id, probe) => (await dashboard.post(`/runs/${id}/again?probe=${probe}`)).text();
  expect(await answer(1, 'gone')).toContain('no longer has that probe');
  expect(await answer(1, 'other')).toContain('no such probe');
  expect(await answer(2, 'gone')).toContain('has no endpoint');
  expect(await dashboard.text('/runs/2')).not.toContain('/again');
  expect(await dashboard.runs()).toHaveLength(2);
});

it('compares two runs by when they started, in whichever order they are chosen or stored', async () => {
  const dashboard = await openDashboard();
  const [older, newer] = [reportWith({ a: 'F' }), reportWith({ a: 'P' })];
  for (const report of [newer, older]) await dashboard.upload(report);
  const page = await dashboard.text('/compare?from=1&to=2');
  expect(page).toBe(await dashboard.text('/compare?from=2&to=1'));
  expect(page.indexOf('/runs/2')).toBeLessThan(page.indexOf('/runs/1'));
});
