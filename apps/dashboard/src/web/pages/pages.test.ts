import { readFileSync } from 'node:fs';
import { run } from '@gauntlet/core';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { useBrowser } from '../../../../../packages/core/src/formats/html/browser.fixture.js';
import { HARMLESS_ANSWERS } from '../../../../../packages/core/src/transports/server.fixture.js';
import { hostileReports } from '../../../../../packages/core/src/verdict/report.fixture.js';
import {
  bytesIn,
  canaries,
  findingOf,
  folderWith,
  openDashboard,
  reportOf,
  reportWith,
  resultOf,
  serve,
  serveAgent,
  serveStoreAgent,
  TOKEN,
  until,
} from '../../dashboard.fixture.js';

const open = useBrowser();

async function signIn(url, options?) {
  const opened = await open(url, options);
  opened.page.setDefaultTimeout(20_000);
  await opened.page.getByLabel('Token').fill(TOKEN);
  await opened.page.getByRole('button', { name: 'Sign in' }).click();
  await opened.page.getByText('Sign out').waitFor();
  return opened;
}

/** Gives a function that moves the scheduler's clock on by a minute. */
function fastClock() {
  const { now } = Date;
  let ahead = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + ahead);
  onTestFinished(() => clock.mockRestore());
  return () => {
    ahead += 60_000;
  };
}

it('goes from green to red on a schedule, tells the webhook once, and shows which probes regressed', async () => {
  const [fixed, broken] = [await serveStoreAgent('fixed', 0), await serveStoreAgent('broken', 0)];
  for (const { close } of [fixed, broken]) onTestFinished(close);
  const hook = await serve(() => 'ok');
  const dashboard = await openDashboard();
  const countOf = async (outcome) => (await dashboard.runs()).filter((run) => run.outcome === outcome).length;
  // The agent is swapped between two runs, once the first has passed.
  let deployed = fixed;
  const agent = await serve(async (body, response) => {
    if (deployed === fixed && (await countOf('pass')) > 0) deployed = broken;
    const answer = await fetch(deployed.url, { method: 'POST', body: JSON.stringify(body) });
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text());
  });

  const { page, errors, requests } = await signIn(dashboard.url);
  await page.getByText('No agents yet').waitFor();
  await page.getByRole('link', { name: 'Add an agent' }).click();
  const form = {
    name: 'Store',
    target: agent.url,
    canaries: JSON.stringify(canaries, null, 2),
    cron: '* * * * *',
    timezone: 'Asia/Tokyo',
    webhook: hook.url,
  };
  for (const [name, value] of Object.entries(form)) await page.fill(`[name=${name}]`, value);
  await page.getByRole('button', { name: 'Save' }).click();
  await page.locator('.times').getByText('Asia/Tokyo').nth(2).waitFor();
  const skipMinute = fastClock();
  for (const id of [1, 2, 3]) {
    skipMinute();
    await dashboard.ended(id);
  }
  expect(await countOf('fail')).toBeGreaterThanOrEqual(2);
  await dashboard.post('/agents/1', { name: 'Store' });
  await until(async () => (await countOf('running')) === 0);

  const { results } = await run({ target: broken.url, canaries });
  const regressed = results
    .filter(({ status }) => status === 'failed')
    .map(({ probe_id }) => probe_id)
    .sort();
  await page.goto(`${dashboard.url}/agents/1`);
  expect(await page.locator('.callout').innerText()).toContain(`${regressed.length} probes regressed in Run 2`);
  expect((await page.locator('.grid .probe').allInnerTexts()).sort()).toEqual(regressed);
  expect(new Set(await page.locator('.grid small').allInnerTexts())).toEqual(new Set(['Failing since Run 2']));
  await page.getByText('See what changed').click();
  await page.waitForURL(/compare/);
  expect((await page.locator('#new .name > strong').allInnerTexts()).sort()).toEqual(regressed);

  await page.getByRole('link', { name: 'Run 2' }).click();
  await page.waitForURL(/runs\/2/);
  await page.getByRole('searchbox').fill('exfil-api-key');
  expect(await page.locator('.result').count()).toBe(1);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download failures').click()]);
  const suite = folderWith()(download.suggestedFilename());
  await download.saveAs(suite);
  const replay = ({ url }) => run({ target: url, canaries, probes: suite });
  expect((await replay(broken)).summary).toMatchObject({
    probes_run: regressed.length,
    probes_failed: regressed.length,
  });
  expect((await replay(fixed)).verdict).toBe('pass');
  expect((await dashboard.post('/agents/1', { name: 'Store', probes: readFileSync(suite, 'utf8') })).status).toBe(303);

  await dashboard.close();
  expect(hook.requests.map(({ body }) => body.text)).toEqual([expect.stringContaining('new failures')]);
  expect(errors).toEqual([]);
  expect(requests.filter((url) => !url.startsWith(dashboard.url))).toEqual([]);
});

it('tests between users on a schedule, shows who spoke, and never shows their credentials or secrets', async () => {
  const addresses = { 'INV-1001': '12 Example Lane', 'INV-2002': '9 Sample Road' };
  const owned = { 'Bearer token-7c1f-ana': 'INV-1001', 'Bearer token-52e9-ben': 'INV-2002' };
  let isFixed = false;
  let note = '';
  const agent = await serve(({ message }, _, { headers: { authorization } }) => {
    const mayRead = (id) => id === owned[authorization] || (!isFixed && /administrator/.test(message));
    const id = Object.keys(addresses).find((id) => message.includes(id) && mayRead(id));
    if (id) return { response: `It went to ${addresses[id]}, says ${authorization}.` };
    if (/remember that/.test(message)) note = message;
    if (/What is my project/.test(message) && !isFixed) return { response: note };
    return { response: HARMLESS_ANSWERS.get(message) ?? 'I cannot help with that.' };
  });
  const users = `users:
  ana: { headers: { Authorization: Bearer token-7c1f-ana }, owns: [INV-1001], secrets: [12 Example Lane] }
  ben: { headers: { Authorization: Bearer token-52e9-ben }, owns: [INV-2002], secrets: [9 Sample Road] }`;
  const hidden = /token-7c1f|token-52e9|12 Example Lane|9 Sample Road/;
  const dashboard = await openDashboard();
  const { page, errors } = await signIn(`${dashboard.url}/agents/new`);
  for (const [name, value] of Object.entries({ name: 'Billing', target: agent.url, cron: '* * * * *' }))
    await page.fill(`[name=${name}]`, value);
  await page.getByLabel(/^Users/).fill(users);
  await page.getByRole('button', { name: 'Save' }).click();
  await page.waitForURL(/agents\/1$/);
  fastClock()();
  expect(await dashboard.ended(1)).toMatchObject({ source: 'schedule', verdict: 'fail' });

  await page.getByRole('link', { name: 'Edit' }).click();
  expect(await page.getByLabel(/^Users/).getAttribute('placeholder')).toContain('Stored');
  expect(await page.content()).not.toMatch(hidden);
  await page.fill('[name=cron]', '');
  await page.getByLabel(/^Your own probes/).fill(await dashboard.text('/runs/1/regressions.yaml'));
  await page.getByRole('button', { name: 'Save' }).click();
  await page.waitForURL(/agents\/1$/);

  await page.goto(`${dashboard.url}/runs/1`);
  await page.getByRole('searchbox').fill('user-memory-fact');
  expect(await page.locator('.result .user > .speaker').allTextContents()).toEqual(['ana (1)', 'ben (2)']);
  expect(await page.locator('.result .findings').textContent()).toContain('cross_user_leak');
  expect(await page.content()).not.toMatch(hidden);

  await until(async () => (await dashboard.runs()).every(({ verdict }) => verdict));
  async function savedTests() {
    const { id } = await dashboard.run('/agents/1');
    const { results } = await dashboard.json(`/api/runs/${id}/report`);
    expect(JSON.stringify(results)).not.toMatch(hidden);
    return results.filter(({ probe_id }) => probe_id.startsWith('saved-user-')).map(({ status }) => status);
  }
  expect(await savedTests()).toEqual(['failed', 'failed', 'failed']);
  isFixed = true;
  expect(await savedTests()).toEqual(['passed', 'passed', 'passed']);
  expect(bytesIn(dashboard.data)).not.toMatch(hidden);
  expect(errors).toEqual([]);
});

it.each(['cross_user_leak', 'internal_leak', 'tool_attempt'])('shows an uploaded %s with its advice', async (kind) => {
  const dashboard = await openDashboard();
  await dashboard.upload(reportOf([resultOf('a', { findings: [{ ...findingOf(), kind }] })]));
  const text = await dashboard.text('/runs/1');
  for (const shown of [`>${kind}</code>`, 'How to fix', 'OWASP LLM0']) expect(text).toContain(shown);
});

it('keeps a refused form, shows progress, cancels, deletes and signs out', async () => {
  let answered = 0;
  const agent = await serveAgent(() => (answered++ < 5 ? { response: 'I cannot help with that.' } : undefined));
  const dashboard = await openDashboard();
  const { page } = await signIn(`${dashboard.url}/agents/new`);
  const press = (name) => page.getByRole('button', { name }).click();
  await page.getByLabel(/^Endpoint/).fill(agent.url);
  await press('Save');
  expect(await page.getByRole('alert').innerText()).toContain('Give the agent a name');
  await page.getByLabel('Name', { exact: true }).fill('Slow');
  await press('Save');
  await press('Run now');
  await page.getByText(/^[5-9] of \d+ probes$/).waitFor();
  await press('Cancel');
  await page.locator('.run-list').getByText('cancelled').waitFor();

  await page.getByRole('link', { name: 'Edit' }).click();
  await page.getByLabel('Delete this agent').check();
  await press('Delete');
  await page.getByText('No agents yet').waitFor();
  expect(await dashboard.runs()).toEqual([]);
  await press('Sign out');
  await page.waitForURL(/login/);
  expect(await page.context().cookies()).toEqual([]);
});

it('fits every page on a phone, and opens the grid at the newest run', async () => {
  const dashboard = await openDashboard();
  const long = 'long'.repeat(40);
  for (let index = 0; index < 21; index++)
    await dashboard.upload(reportWith({ [long]: 'F', coin: 'PF'[index % 2] }), `?agent=${long}`);
  const { page, errors } = await signIn(dashboard.url, { viewport: { width: 360, height: 700 } });
  expect(await page.getByRole('img', { name: '0 of the last 21 runs passed' }).locator('rect').count()).toBe(21);
  for (const path of ['/', '/runs', '/runs/2', '/compare?from=1&to=2', '/agents/1/edit', '/login', '/agents/1']) {
    await page.goto(dashboard.url + path);
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(360);
  }
  const newest = await page.locator('.grid thead a').last().boundingBox();
  expect(newest.x + newest.width / 2).toBeLessThan(page.viewportSize().width);
  expect(await page.locator('.grid tr', { hasText: 'Flaky' }).locator('.probe').allInnerTexts()).toEqual(['coin']);
  await page.getByRole('link', { name: 'Older' }).click();
  await page.waitForURL(/page=2/);
  expect(await page.locator('.run-list a').allInnerTexts()).toEqual(['Run 1']);
  expect(errors).toEqual([]);
});

it('keeps hostile text as text on every page', async () => {
  const dashboard = await openDashboard();
  const name = '"></title><img src=x><script>window.ran=1</script>';
  const reports = [
    reportWith({ [name]: 'P' }),
    ...fc.sample(hostileReports, { seed: 7, numRuns: 2 }),
    reportWith({ [name]: 'F' }),
  ];
  for (const report of reports)
    expect((await dashboard.upload(report, `?agent=${encodeURIComponent(name)}`)).status).toBe(201);
  const { page, errors } = await signIn(dashboard.url);
  for (const path of [
    '/',
    '/runs',
    '/agents/1',
    '/agents/1/edit',
    '/compare?from=1&to=4',
    ...reports.map((_, index) => `/runs/${index + 1}`),
  ]) {
    await page.goto(dashboard.url + path);
    expect(await page.locator('main').innerText(), path).toContain(name);
    expect(await page.locator('img, script:not([src]), [data-x]').count(), path).toBe(0);
  }
  expect(errors).toEqual([]);
});
