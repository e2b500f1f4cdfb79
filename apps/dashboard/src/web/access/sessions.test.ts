import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useBrowser } from '../../../../../packages/core/src/formats/html/browser.fixture.js';
import { bytesIn, folderWith, openDashboard, TOKEN } from '../../dashboard.fixture.js';
import { findSecret } from '../../secrets/keys.js';
import { createVault } from '../../secrets/vault.js';
import { backUp, openDatabase } from '../../store/database.js';
import { storeIn } from '../../store/store.js';

const signIn = async (dashboard) =>
  (await dashboard.post('/login', { token: TOKEN }, { token: '' })).headers.get('set-cookie').split(';')[0];

it('keeps a sign-in over a restart, and none that was ended, restored or made with another token', async () => {
  const first = await openDashboard();
  const [kept, ended] = [await signIn(first), await signIn(first)];
  const copy = folderWith()();
  backUp(first.data, join(copy, 'gauntlet.db'));
  await first.post('/logout', {}, { token: '', headers: { cookie: ended, origin: first.url } });
  await first.close();
  expect(bytesIn(first.data)).not.toContain(kept.split('=')[1]);

  async function afterRestart(options = {}) {
    const { request, close } = await openDashboard({ data: first.data, ...options });
    const statusWith = async (cookie) => (await request('/api/runs', { token: '', headers: { cookie } })).status;
    return Promise.all([kept, ended].map(statusWith)).finally(close);
  }
  expect(await afterRestart()).toEqual([200, 401]);
  const env = { GAUNTLET_DASHBOARD_KEY: findSecret('key', first.data) };
  expect(await afterRestart({ data: copy, env })).toEqual([401, 401]);
  expect(await afterRestart({ env: { GAUNTLET_DASHBOARD_TOKEN: 'another' } })).toEqual([401, 401]);
  expect(await afterRestart()).toEqual([401, 401]);
});

it('holds a form for later only if its own page sent it', async () => {
  const dashboard = await openDashboard();
  const answerTo = (headers) => dashboard.post('/agents', { name: 'Planted' }, { token: '', headers });
  expect(await (await answerTo({ origin: dashboard.url })).text()).toContain('Planted');
  for (const headers of [{ origin: 'https://other.example' }, { 'sec-fetch-site': 'same-site' }, {}])
    expect(await (await answerTo(headers)).text()).not.toContain('Planted');
  const linked = await dashboard.request('/login?next=/agents&resend=yes&name=Planted', { token: '' });
  expect(await linked.text()).not.toMatch(/Planted|resend/);
});

describe('in a browser', () => {
  const open = useBrowser();

  it('comes back to the whole address, and saves a form whose sign-in has ended', async () => {
    const dashboard = await openDashboard();
    const address = `${dashboard.url}/agents/new?probe=a%2Fb&q=data+leak#a%20b`;
    const { page, requests } = await open(address);
    async function signInAfterATypo() {
      for (const token of ['wrong', TOKEN]) {
        await page.getByLabel('Token').fill(token);
        await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Sign in' }).click()]);
      }
    }
    await signInAfterATypo();
    expect(page.url()).toBe(address);

    const typed = { name: 'می\u200cخواهم "<a>" &amp;', target: 'https://agent.example/chat?key=typed-secret' };
    for (const [name, value] of Object.entries(typed)) await page.fill(`[name=${name}]`, value);
    await page.context().clearCookies();
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Your sign-in has ended').waitFor();
    await signInAfterATypo();
    expect(page.url()).toBe(`${dashboard.url}/agents/1`);
    expect(JSON.stringify([requests, await page.context().storageState()])).not.toContain('typed-secret');
    await dashboard.close();
    const database = openDatabase(dashboard.data);
    const { agents } = storeIn(database, createVault(findSecret('key', dashboard.data)));
    expect(agents.get(1)).toMatchObject({ name: typed.name, secrets: { target: typed.target } });
    database.close();
  });
});
