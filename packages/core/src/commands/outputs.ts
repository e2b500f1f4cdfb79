import { relative } from 'node:path';
import { ensureWritable, replaceFile } from '../files/write.js';
import type { Format } from '../formats/index.js';
import { BUILT_IN_FORMATS } from '../formats/index.js';
import { messageOf, UsageError } from '../usage-error.js';
import type { Report } from '../verdict/report.js';
import { FLAGS } from './options/flags.js';
import type { Settings } from './options/options.js';
import type { Registry } from './plugins.js';
import { entryNamed } from './plugins.js';

const MAY_SHARE = ['--save --probes', '--json --baseline'];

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
  const taken = [
    ...filesOf(settings, 'input'),
    ...reports.map((path) => ({ flag: 'the list of reports', path })),
    ...(config ? [{ flag: '--config', path: config }] : []),
  ];
  for (const { flag, path } of filesOf(settings, 'output')) {
    // Unlike a comparison of the paths, this ignores letter case on Windows.
    const other = taken.findLast((file) => relative(file.path, path) === '')?.flag;
    if (other && !MAY_SHARE.includes(`${flag} ${other}`))
      throw new UsageError(`${flag} and ${other} both name ${path}. Give ${flag} another file.`);
    taken.push({ flag, path });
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
  if (settings.upload) await (await import('./upload.js')).upload(report, settings.upload);
  if (failures.length > 0) throw new UsageError(failures.join('\n'));
}
