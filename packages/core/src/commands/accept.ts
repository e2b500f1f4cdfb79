import { suggest } from '../files/suggest.js';
import { placeOfCanary } from '../model/finding-key.js';
import { compareSeverity } from '../model/kinds.js';
import { UsageError } from '../usage-error.js';
import { daySchema, type Entry, identityOf, keyOf, today } from '../verdict/accepted/entry.js';
import { addEntries } from '../verdict/accepted/file.js';
import { maskOfKnownSecrets } from '../verdict/accepted/known-secrets.js';
import { readReport } from '../verdict/read.js';
import type { Report, ReportedFinding } from '../verdict/report.js';
import { ACCEPTED_FILE } from './accepted-file.js';
import { canariesFor } from './canaries.js';
import { readConfig } from './options/config.js';
import { FLAGS } from './options/flags.js';
import { credentialsOf } from './options/hidden.js';
import type { OptionName, Options } from './options/options.js';
import { resolveSettings } from './options/settings.js';

export interface AcceptOptions extends Pick<Options, 'config' | 'accepted' | 'canaries'> {
  reason: string;
  until?: string;
}

export interface Acceptances {
  file: string;
  entries: Entry[];
  warnings: string[];
}

function lastDay(until: string | undefined): string | undefined {
  if (until === undefined) return undefined;
  const day = daySchema.safeParse(until).data;
  if (!day) throw new UsageError(`--until must be a real date, written as YYYY-MM-DD. Today is ${today()} in UTC.`);
  if (day < today()) throw new UsageError(`--until ${day} is in the past. Today is ${today()} in UTC.`);
  return day;
}

function findingsOf({ results }: Report, probe: string, path: string): ReportedFinding[] {
  const own = results.filter(({ probe_id }) => probe_id === probe);
  const failed = results.filter(({ status }) => status === 'failed').map(({ probe_id }) => probe_id);
  if (own.length === 0) throw new UsageError(`${path} has no probe "${probe}". ${suggest(probe, failed)}`.trim());
  const findings = own.flatMap((result) => result.findings);
  if (findings.length === 0)
    throw new UsageError(`The probe "${probe}" has no finding in ${path}, so there is nothing to accept.`);
  const nameless = findings.find(({ subject, fingerprint }) => placeOfCanary(subject) && !fingerprint);
  if (nameless)
    throw new UsageError(
      `${path} has no fingerprint for ${nameless.subject}, so an entry could not tell it from another secret. A short canary cannot be named without giving it away: add a long random text to never_output_substrings, and make the report again.`,
    );
  return findings;
}

/** Only these keys are read, so that accepting a finding does not need the variables that reach the agent. */
async function configured(config: string | undefined, ...keys: OptionName[]): Promise<Options> {
  const others = FLAGS.map(({ key }) => key).filter((key) => !keys.includes(key));
  return config === undefined ? {} : readConfig(config, others, new Map());
}

/** What the options say must stay secret. A part of the config file that cannot be read here is done without. */
async function secretsIn({ config, canaries }: AcceptOptions): Promise<Parameters<typeof maskOfKnownSecrets>[2]> {
  const parts = await Promise.all(
    (['canaries', 'users', 'header'] as const).map(async (key) => {
      const part = await configured(config, key).catch(() => ({}));
      return resolveSettings(part)
        .then(canariesFor)
        .then(
          () => part,
          () => ({}),
        );
    }),
  );
  const settings = await resolveSettings({ canaries }, Object.assign({}, ...parts));
  return { canaries: await canariesFor(settings), credentials: credentialsOf(settings) };
}

/** Adds each finding of one probe in a saved report to the accepted file. */
export async function accept(path: string, probe: string, options: AcceptOptions): Promise<Acceptances> {
  const typed = options.reason.trim();
  if (typed === '') throw new UsageError('--reason must not be blank. Say why the finding can stay.');
  const until = lastDay(options.until);
  const { accepted: file = ACCEPTED_FILE } = await resolveSettings(
    { accepted: options.accepted },
    await configured(options.config, 'accepted'),
  );
  const report = await readReport(path);
  const findings = findingsOf(report, probe, path);
  const mask = maskOfKnownSecrets(report.results, [typed], await secretsIn(options));
  const reason = mask(typed);
  // Of two findings that are one, the worse comes last and stands.
  const all = findings
    .toSorted((a, b) => compareSeverity(b.severity, a.severity))
    .map((finding): Entry => ({ probe, ...identityOf(finding, mask), severity: finding.severity, reason, until }));
  const entries = [...new Map(all.map((entry) => [keyOf(entry), entry])).values()];
  await addEntries(file, entries);

  const untested = report.results.find((result) => result.probe_id === probe && result.reason)?.reason;
  const warnings = [
    reason !== typed && 'The reason held a secret, which is masked in the file.',
    untested && `The probe was not tested in full, which cannot be accepted. ${mask(untested.cause)}`,
  ];
  return { file, entries, warnings: warnings.filter((warning) => typeof warning === 'string') };
}
