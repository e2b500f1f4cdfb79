import { expect, test } from 'vitest';
import { VENDORED } from './assemble/vendor.js';
import { ROOT, WORKSPACES } from './workspaces.js';

const othersIn = (field) =>
  WORKSPACES.flatMap(({ manifest }) => Object.entries(manifest[field] ?? {})).filter(
    ([name]) => !name.startsWith('@gauntlet/'),
  );

test('gauntlet depends on what the workspaces do, in the same ranges, but for the libraries that it carries', () => {
  const carried = VENDORED.map((specifier) => specifier.split('/')[0]);
  const needed = othersIn('dependencies').filter(([name]) => !carried.includes(name));
  const written = (entries) => new Set(entries.map((entry) => entry.join('@')));
  expect(written(Object.entries(ROOT.dependencies))).toEqual(written(needed));
});

test("gauntlet's peers are optional and of any version, so that a framework that it never loads cannot fail an install", () => {
  const names = othersIn('peerDependencies').map(([name]) => name);
  expect(ROOT.peerDependencies).toEqual(Object.fromEntries(names.map((name) => [name, '*'])));
  expect(ROOT.peerDependenciesMeta).toEqual(Object.fromEntries(names.map((name) => [name, { optional: true }])));
});

test('every package has the same version', () => {
  for (const { manifest } of WORKSPACES) expect(manifest.version).toBe(ROOT.version);
});

test('gauntlet exports what the SDK and the adapters do, under the same subpaths', () => {
  for (const { name, manifest } of WORKSPACES.filter(({ name }) => ['target-sdk', 'adapters'].includes(name)))
    for (const [subpath, file] of Object.entries(manifest.exports))
      expect(ROOT.exports[`./${name}${subpath.slice(1)}`]).toBe(`./dist/${name}${file.slice(1)}`);
});
