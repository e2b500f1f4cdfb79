import { expect, test } from 'vitest';
import lockfile from '../package-lock.json' with { type: 'json' };

test('gauntlet is built with the hoisted packages, so no workspace has a version of its own', () => {
  expect(Object.keys(lockfile.packages).filter((path) => /^(packages|apps)\/.*node_modules/.test(path))).toEqual([]);
});

test('names no registry', () => {
  expect(JSON.stringify(lockfile)).not.toMatch(/"resolved":"http/);
});
