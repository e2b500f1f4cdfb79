import { expect, it } from 'vitest';
import { useBrowser } from '../../../../../packages/core/src/formats/html/browser.fixture.js';
import { openDashboard, reportWith, TOKEN } from '../../dashboard.fixture.js';

const open = useBrowser();

it("picks up a new run, and keeps the reader's place, focus and choice", async () => {
  const dashboard = await openDashboard();
  const upload = (states) => dashboard.upload(reportWith(states), '?agent=Store');
  await dashboard.addAgent({ target: 'https://agent.example/chat', cron: '0 6 1 1 *', timezone: 'Asia/Tokyo' });
  for (let count = 0; count < 8; count++) await upload({ 'a b': 'P' });
  const { page, errors } = await open(`${dashboard.url}/agents/1`, {
    viewport: { width: 360, height: 400 },
    extraHTTPHeaders: { authorization: `Bearer ${TOKEN}` },
  });
  const choice = page.getByLabel('Earlier run');
  await choice.selectOption('2');
  await choice.focus();
  const row = page.locator('.run-list li', { hasText: 'Run 5' });
  await row.evaluate((node) => node.scrollIntoView());
  const { y } = await row.boundingBox();

  await upload({ 'a b': 'F' });
  await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
  await page.getByText('1 probe regressed').waitFor();
  expect(Math.abs((await row.boundingBox()).y - y)).toBeLessThan(2);
  expect(await choice.evaluate((node) => [node.value, node.matches(':focus')])).toEqual(['2', true]);
  expect(await page.getByLabel('Later run').inputValue()).toBe('9');
  expect(await page.getByLabel('failed', { exact: true }).getAttribute('href')).toBe('/runs/9?probe=a%20b');
  expect(await page.content()).toContain('Asia/Tokyo');
  expect(await page.content()).not.toContain('UTC');
  expect(errors).toEqual([]);
});
