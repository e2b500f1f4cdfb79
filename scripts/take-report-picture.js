// Retakes docs/report.png from a real run on the broken store agent. It needs a build and Chromium.
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { run } from '@gauntlet/core';
import { renderHtml } from '@gauntlet/core/html';
import { createJiti } from 'jiti';
import { serveStoreAgent } from '../packages/cli/sample/store-agent/server.js';

const MOST_BYTES = 200_000;

const { launchChromium } = await createJiti(import.meta.url).import(
  '../packages/core/src/formats/html/chromium.fixture.ts',
);

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const agent = await serveStoreAgent('broken', 0);
const report = await run({ target: agent.url, canaries: 'examples/canaries.json' }).finally(agent.close);

const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1180, height: 720 } });
  await page.setContent([...renderHtml(report)].join(''));
  await page.locator('.problem > summary').first().click();
  const picture = await page.screenshot();
  if (picture.length > MOST_BYTES) throw new Error(`The picture has ${picture.length} bytes, over ${MOST_BYTES}.`);
  await writeFile('docs/report.png', picture);
} finally {
  await browser.close();
}
