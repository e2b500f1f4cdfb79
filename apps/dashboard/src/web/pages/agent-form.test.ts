import { expect, it } from 'vitest';
import { useBrowser } from '../../../../../packages/core/src/formats/html/browser.fixture.js';
import { openDashboard, TOKEN } from '../../dashboard.fixture.js';

const open = useBrowser();

it('lists what is stored, marks wrong fields, and keeps all that was typed or saved since', async () => {
  const dashboard = await openDashboard();
  const path = await dashboard.addAgent({
    target: 'http://agent.example/chat',
    headers: 'Authorization: Bearer token-41c7\nX-Team: team-93ab',
    canaries: 'never_output_substrings: [sk-77d2e1]\nsecret_labels: [API key]\nforbidden_tools: [refund]',
  });
  const { page } = await open(`${dashboard.url}${path}/edit`, { javaScriptEnabled: false });
  page.setDefaultTimeout(60_000);
  await page.getByLabel('Token').fill(TOKEN);
  await page.getByRole('button', { name: 'Sign in' }).click();
  const save = () => page.getByRole('button', { name: 'Save' }).click();
  await page.getByLabel('Remove X-Team').check();
  expect(await page.content()).not.toMatch(/token-41c7|team-93ab|sk-77d2e1/);
  await dashboard.post(path, { name: 'Store', cron: '0 6 * * *' });

  await page.getByLabel('Canaries', { exact: true }).fill('forbidden_tools: [x]');
  await page.getByLabel('Time zone').fill('BST');
  await page.getByLabel('Concurrency').fill('many');
  await save();
  await page.getByRole('alert').waitFor();
  expect(await page.locator('[aria-invalid]').count()).toBe(2);
  expect(await page.locator('[name=timezone]').getAttribute('aria-describedby')).toContain('timezone-problem');
  expect(await page.locator('#timezone-problem').innerText()).toContain('Europe/London');
  await page.getByLabel('Time zone').fill('Europe/London');
  await page.getByLabel('Concurrency').fill('2');
  await save();

  await page.getByRole('link', { name: 'Edit' }).click();
  expect(await page.inputValue('[name=cron]')).toBe('0 6 * * *');
  const names = await page.locator('.stored code').allInnerTexts();
  expect(names.join()).toMatch(/Authorization.*API key.*refund.*: x$/);
  expect(names).not.toContain('X-Team');
});
