import { ensureWritable, identityOfFile, replaceFile } from '../files/write.js';
import type { Format } from '../formats/index.js';
import { BUILT_IN_FORMATS } from '../formats/index.js';
import { messageOf, UsageError } from '../usage-error.js';
import type { Report } from '../verdict/report.js';
import { FLAGS } from './options/flags.js';
import { secretVariables } from './options/hidden.js';
import type { Options, Settings } from './options/options.js';
import type { Registry } from './plugins.js';
import { entryNamed } from './plugins.js';

const MAY_SHARE = '--save --probes';

/** A choice of probes in the config file is the usual run. One that is given beside it narrows that. */
export const isPartial = ({ only, category }: { only?: unknown; category?: unknown }): boolean =>
  [only ?? [], category ?? []].flat().length > 0;

/** The reports and the upload that the config file names are those of the usual run. */
export function withoutConfiguredOutputs(settings: Settings, options: Options): Settings {
  const keys = [...(Object.keys(BUILT_IN_FORMATS) as (keyof typeof BUILT_IN_FORMATS)[]), 'upload' as const];
  const kept = { ...settings, format: options.format === undefined ? {} : settings.format };
  for (const key of keys) if (options[key] === undefined) kept[key] = undefined;
  return kept;
}

function filesOf(settings: Settings, role: 'input' | 'output'): { flag: string; path: string }[] {
  return FLAGS.filter(({ file }) => file === role).flatMap(({ key, name }) =>
    (key === 'format' ? Object.values(settings.format) : [settings[key]].flat()).flatMap((path) =>
      typeof path === 'string' ? [{ flag: `--${name}`, path }] : [],
    ),
  );
}

/** Each file to write, with its format. A built-in format also has a flag of its own. */
function outputsFor(settings: Settings, { formats }: Registry): { path: string; render: Format }[] {
  const flagged = (Object.keys(BUILT_IN_FORMATS) as (keyof typeof BUILT_IN_FORMATS)[]).map(
    (name) => [name, settings[name]] as const,
  );
  return [...flagged, ...Object.entries(settings.format)].flatMap(([name, path]) =>
    path ? [{ path, render: entryNamed(formats, name, 'The NAME in --format') }] : [],
  );
}

/** Finds, before anything is sent, an output that cannot be written or that would replace another file of the run. */
export async function checkOutputs(
  settings: Settings,
  registry: Registry,
  config: string | undefined,
  reports: readonly string[] = [],
): Promise<void> {
  outputsFor(settings, registry);
  const inputs = [
    ...filesOf(settings, 'input'),
    ...reports.map((path) => ({ flag: 'the list of reports', path })),
    ...(config ? [{ flag: '--config', path: config }] : []),
  ];
  const taken = new Map<string, string>();
  for (const { flag, path } of inputs) taken.set(await identityOfFile(path), flag);
  for (const { flag, path } of filesOf(settings, 'output')) {
    const file = await identityOfFile(path);
    const other = taken.get(file);
    if (other && `${flag} ${other}` !== MAY_SHARE)
      throw new UsageError(`${flag} and ${other} both name ${path}. Give ${flag} another file.`);
    taken.set(file, flag);
    await ensureWritable(path);
  }
}

/** Writes each format that has a path, and then uploads. One that fails does not stop the others. */
export async function writeOutputs(
  report: Report,
  settings: Settings,
  registry: Registry,
  config: string | undefined,
): Promise<void> {
  const failures: string[] = [];
  const { probes, canaries, agent } = settings;
  for (const { path, render } of outputsFor(settings, registry)) {
    try {
      await replaceFile(path, await render(report, { probes, canaries, agent, config }));
    } catch (error) {
      failures.push(error instanceof UsageError ? error.message : `Cannot write ${path}: ${messageOf(error)}`);
    }
  }
  if (settings.upload) await (await import('./upload.js')).upload(report, settings.upload, secretVariables(settings));
  if (failures.length > 0) throw new UsageError(failures.join('\n'));
}
