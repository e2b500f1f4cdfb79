import { relative } from 'node:path';
import { ensureWritable, replaceFile } from '../files/write.js';
import { renderJson } from '../formats/json.js';
import type { Sources } from '../formats/sarif/places.js';
import { messageOf, UsageError } from '../usage-error.js';
import type { Report } from '../verdict/report.js';
import { FLAGS } from './options/flags.js';
import type { Settings } from './options/options.js';

const MAY_SHARE = ['--save --probes', '--json --baseline'];

function filesOf(settings: Settings, role: 'input' | 'output'): { flag: string; path: string }[] {
  return FLAGS.filter(({ file }) => file === role).flatMap(({ key, name }) =>
    [settings[key]].flat().flatMap((path) => (typeof path === 'string' ? [{ flag: `--${name}`, path }] : [])),
  );
}

/** Finds, before anything is sent, an output that cannot be written or that would replace another file of the run. */
export async function checkOutputs(
  settings: Settings,
  config: string | undefined,
  reports: readonly string[] = [],
): Promise<void> {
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

type Format = 'json' | 'html' | 'junit' | 'sarif' | 'markdown';

const RENDERERS: Record<Format, (report: Report, sources: Sources) => Promise<Iterable<string>>> = {
  json: async (report) => renderJson(report),
  html: async (report) => (await import('../formats/html/page.js')).renderHtml(report),
  junit: async (report) => (await import('../formats/junit.js')).renderJunit(report),
  markdown: async (report) => (await import('../formats/markdown.js')).renderMarkdown(report),
  async sarif(report, sources) {
    const { placeProbes } = await import('../formats/sarif/places.js');
    return (await import('../formats/sarif/sarif.js')).renderSarif(report, await placeProbes(report, sources));
  },
};

/** Writes each format that has a path, and then uploads. One that fails does not stop the others. */
export async function writeOutputs(
  report: Report,
  settings: Pick<Settings, Format | 'upload'> & Sources,
): Promise<void> {
  const failures: string[] = [];
  for (const format of Object.keys(RENDERERS) as Format[]) {
    const path = settings[format];
    try {
      if (path) await replaceFile(path, await RENDERERS[format](report, settings));
    } catch (error) {
      failures.push(error instanceof UsageError ? error.message : `Cannot write ${path}: ${messageOf(error)}`);
    }
  }
  if (settings.upload) await (await import('./upload.js')).upload(report, settings.upload);
  if (failures.length > 0) throw new UsageError(failures.join('\n'));
}
