import { afterAll, beforeEach, onTestFinished } from 'vitest';
import { CHROMIUM, launchChromium, NO_CHROMIUM } from './chromium.fixture.js';

/**
 * Shares one browser among the tests of a file or a describe block, or skips them if there is none. The function that
 * it returns opens a URL, and gathers the page's requests and its errors, which include breaches of its policy.
 */
export function useBrowser() {
  let browser;
  if (!CHROMIUM) process.stderr.write(`Skipping the browser tests. ${NO_CHROMIUM}\n`);
  beforeEach(({ skip }) => skip(!CHROMIUM, NO_CHROMIUM));
  afterAll(async () => (await browser)?.close());
  return async (url, options = {}) => {
    browser ??= launchChromium();
    const page = await (await browser).newPage(options);
    onTestFinished(() => page.close());
    const [errors, requests] = [[], []];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(url);
    return { page, errors, requests };
  };
}
