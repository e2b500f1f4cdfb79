import { UsageError } from '../usage-error.js';
import { withAccepted } from '../verdict/accepted/apply.js';
import { maskOfKnownSecrets } from '../verdict/accepted/known-secrets.js';
import { buildReport } from '../verdict/build.js';
import { mergeReports } from '../verdict/merge.js';
import { readReport } from '../verdict/read.js';
import type { Report } from '../verdict/report.js';
import { readAccepted, usualAcceptedFile } from './accepted-file.js';
import { discardEarlierReports } from './earlier-reports.js';
import type { Options } from './options/options.js';
import { resolveSettings } from './options/settings.js';
import { checkOutputs, writeOutputs } from './outputs.js';
import { loadPlugins } from './plugins.js';

/**
 * Merges saved reports, gates again and writes the formats that the options name. A gate that is not given stays as it
 * was, but only today's accepted file excuses a finding.
 */
export async function combineReports(files: readonly string[], options: Options = {}): Promise<Report> {
  await discardEarlierReports(options, files);
  const reports: Report[] = [];
  for (const file of files) reports.push(await readReport(file));
  const [first, ...others] = reports;
  if (!first) throw new UsageError('Name at least one JSON report.');
  const parts = mergeReports([first, ...others]);
  const { fail_on, tolerate, top } = parts.run;
  const settings = await resolveSettings(options, { failOn: fail_on, tolerate, top, ...usualAcceptedFile() });
  const baseline = settings.baseline === undefined ? undefined : await readReport(settings.baseline);
  const file = await readAccepted(settings);
  const reasons = file?.entries.map(({ reason }) => reason) ?? [];
  const accepted = file && { ...file, mask: maskOfKnownSecrets(parts.results, reasons) };
  const registry = await loadPlugins(settings.plugins);
  await checkOutputs(settings, registry, options.config, files);

  const run = { ...parts.run, fail_on: settings.failOn, tolerate: settings.tolerate, top: settings.top };
  const report = buildReport(withAccepted({ ...parts, run }, accepted), baseline);
  await writeOutputs(report, settings, registry, options.config);
  return report;
}
