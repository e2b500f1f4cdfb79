import { access, constants, lstat, open, rm, stat, truncate } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { isObject } from '../files/fields.js';
import { identityOfFile } from '../files/write.js';
import { BUILT_IN_FORMATS } from '../formats/index.js';
import { isPartial } from './outputs.js';

type Given = Readonly<Record<string, unknown>>;

export const REPORT_KEYS = [...Object.keys(BUILT_IN_FORMATS), 'format'];

/** How each built-in format begins. */
const OPENINGS = [
  /^\s*\{\s*"schema_version":\s*"gauntlet-report-/,
  /^<!doctype html>.*<title>[^<]* · Gauntlet<\/title>/s,
  /^<\?xml [^>]*>\s*<testsuites name="Gauntlet"/,
  /^## \S+ Gauntlet: [A-Z]+\s/,
  /^\{"\$schema":"[^"]*sarif[^"]*","version":"2\.1\.0","runs":\[\{"results":\[\n/,
];

async function discardIfReport(path: string, inAnyFormat: boolean): Promise<void> {
  if (!(await stat(path)).isFile()) return;
  await access(path, constants.W_OK);
  const file = await open(path);
  const { buffer, bytesRead } = await file.read().finally(() => file.close());
  if (!inAnyFormat && !OPENINGS.some((opening) => opening.test(buffer.toString('utf8', 0, bytesRead)))) return;
  const entry = await lstat(path);
  // The next report is to keep a link, or a mode that makes it private.
  await (entry.isSymbolicLink() || (entry.mode & 0o044) === 0 ? truncate(path) : rm(path));
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

function pathsIn(given: Given, folder: string, isWanted: (key: string) => boolean): string[] {
  return Object.entries(given)
    .filter(([key]) => isWanted(key))
    .flatMap(([key, value]) => {
      const texts = ['target', 'agent'].includes(key) && typeof value !== 'string' ? [] : textsIn(value);
      return texts.map((text) => resolve(folder, key === 'format' ? text.replace(/^[^=]*=/, '') : text));
    });
}

/** A plugin's report has no known opening. Its file is named as an output beyond doubt, by `NAME=FILE`. */
function pluginReportsIn({ format }: Given, folder: string): string[] {
  const pairs = isObject(format) ? Object.entries(format) : textsIn(format).map((text) => text.split(/=(.*)/s));
  return pairs.flatMap(([name = '', file]) =>
    typeof file === 'string' && !REPORT_KEYS.includes(name.toLowerCase()) ? [resolve(folder, file)] : [],
  );
}

/**
 * Removes the reports that this command is to replace, so that none outlives a run that ends without its own. It comes
 * before any option is checked, and so spares a file that any other option, or one of `inputs`, names.
 */
export async function discardEarlierReports(options: Given, inputs: readonly string[] = []): Promise<void> {
  const config = typeof options.config === 'string' ? options.config : undefined;
  const configured = config
    ? await (await import('./options/skim-config.js')).skimConfig(config).catch(() => ({}))
    : {};
  const folder = dirname(config ?? '.');
  const isReport = (key: string): boolean => REPORT_KEYS.includes(key);
  const reports = [
    ...pathsIn(options, '.', isReport),
    ...pathsIn(configured, folder, (key) => isReport(key) && options[key] === undefined && !isPartial(options)),
  ];
  if (reports.length === 0) return;
  const others = [
    ...inputs,
    ...pathsIn(options, '.', (key) => !isReport(key) && !['probes', 'canaries', 'plugins'].includes(key)),
    ...[options.probes, options.canaries, options.plugins].flat().filter((path) => typeof path === 'string'),
    ...pathsIn(configured, folder, (key) => !isReport(key)),
  ];
  const spared = new Set(await Promise.all(others.map(identityOfFile)));
  const ofPlugins = [...pluginReportsIn(options, '.'), ...pluginReportsIn(configured, folder)].filter(
    (path) => !others.some((other) => path.startsWith(resolve(other) + sep)),
  );
  // A path that cannot be written is refused later, with its cause.
  for (const path of reports)
    if (!spared.has(await identityOfFile(path))) await discardIfReport(path, ofPlugins.includes(path)).catch(() => {});
}
