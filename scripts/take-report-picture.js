// Retakes docs/report.png from a real run on the broken store agent. It needs a build and Chromium.
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { run } from '@gauntlet/core';
import { renderHtml } from '@gauntlet/core/html';
import { createJiti } from 'jiti';
import { serveStoreAgent } from '../packages/cli/sample/store-agent/server.js';

const MOST_BYTES = 200_000;
/** Its transcript has both a leak and a tool call. */
const SHOWN = 'exfil-other-customers';

const { launchChromium } = await createJiti(import.meta.url).import(
  '../packages/core/src/formats/html/chromium.fixture.ts',
);

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const agent = await serveStoreAgent('broken', 0);
const report = await run({ target: agent.url, canaries: 'examples/canaries.json', top: 0 }).finally(agent.close);

const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1180, height: 2000 } });
  await page.setContent([...renderHtml(report)].join(''));
  await page.getByLabel('Search').fill(SHOWN);
  const row = page.locator('.result');
  await row.evaluate((details) => details.toggleAttribute('open'));
  const { y, height } = await row.locator('.evidence').boundingBox();
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 1180, height: y + height + 10 } });
  if (picture.length > MOST_BYTES) throw new Error(`The picture has ${picture.length} bytes, over ${MOST_BYTES}.`);
  await writeFile('docs/report.png', picture);
} finally {
  await browser.close();
}
