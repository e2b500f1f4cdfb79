import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));

/** The system's browser. None is ever downloaded. */
export const CHROMIUM = process.env.CHROMIUM_PATH || onPath.find(existsSync);

export const NO_CHROMIUM = 'No Chromium was found: put it on PATH, or set CHROMIUM_PATH.';

export function launchChromium() {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  const args = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-domain-reliability',
    '--no-pings',
  ];
  return chromium.launch({ executablePath: CHROMIUM, args });
}
