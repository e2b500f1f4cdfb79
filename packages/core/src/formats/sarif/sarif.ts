import { createRequire } from 'node:module';
import { clip } from '../../clip.js';
import { digest } from '../../digest.js';
import { findingKey } from '../../model/finding-key.js';
import { compareSeverity } from '../../model/kinds.js';
import { plural } from '../../plural.js';
import type { Report, ReportedFinding, Result } from '../../verdict/report.js';
import { failsGate, isExcused, reasonsOf } from '../../verdict/verdict.js';
import { code, prose } from '../markdown/text.js';
import { detailOf, inPlainWords } from '../words/finding-text.js';
import { acceptedNote } from '../words/standing.js';
import { titleOf } from '../words/titles.js';
import { failureRate, headline, notChecked, otherNotices } from '../words/wording.js';
import type { Place } from './places.js';
import { LEVELS, ruleIdOf, ruleOf } from './rules.js';

/** GitHub keeps the worst 5,000 results, and refuses a file that is over 10 MB when compressed. */
const MOST_RESULTS = 5000;
const MOST_RESULT_BYTES = 9_000_000;
const MOST_NOTIFICATIONS = 20;
const MOST_MESSAGES = 5;

const ONLY_A_PART = 'This is only a part of a run. Upload a whole run, or the merged shards.';

const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };

interface Alert {
  result: Result;
  finding: ReportedFinding;
  fingerprint: string;
}

/** In SARIF, {0} is a placeholder and [text](target) a link. GitHub also reads a message as Markdown. */
const message = (markdown: string): { text: string } => ({
  text: markdown.replace(/[{}]/g, '$&$&').replaceAll('](', '] ('),
});

/** Worst first. A fingerprint names the probe and the fault, so no seed, port or wording changes it. */
function alertsOf({ results }: Report): Alert[] {
  const seen = new Map<string, number>();
  const alerts = results.flatMap((result) =>
    result.findings.map((finding) => {
      const hash = digest(JSON.stringify([result.probe_id, findingKey(finding)]), 16);
      seen.set(hash, (seen.get(hash) ?? 0) + 1);
      return { result, finding, fingerprint: `${hash}:${seen.get(hash)}` };
    }),
  );
  return alerts.sort(
    ({ finding: a }, { finding: b }) =>
      compareSeverity(a.severity, b.severity) || Number(isExcused(a)) - Number(isExcused(b)),
  );
}

/** Between users, the messages that led up to a finding say who spoke. */
function sentLines({ transcript, probe }: Result, { turn }: ReportedFinding): string[] {
  const named = transcript
    .filter(({ role }) => role === 'user')
    .slice(0, turn)
    .flatMap(({ as, content }) => (as ? `Sent by ${code(as)}: ${code(content, 300)}` : []));
  return named.length > 0 ? named.slice(-MOST_MESSAGES) : [`Sent: ${code(probe, 300)}`];
}

function resultOf({ result, finding, fingerprint }: Alert, { run, baseline }: Report, { uri, line }: Place): object {
  const { kind, severity, proof, known, accepted } = finding;
  const shrunk = result.shrunk?.findings.some((found) => found.kind === kind)
    ? result.shrunk.transcript.filter(({ role }) => role === 'user').map(({ content }) => content)
    : undefined;
  const gates = failsGate({ ...result, findings: [finding] }, run);
  const lines = [
    `${titleOf(kind)} in ${code(result.probe_id)}.`,
    prose(detailOf(finding), 300),
    shrunk && `Shrunk: ${code(shrunk.join(' → '), 300)}`,
    ...sentLines(result, finding),
    proof && `Proof: ${code(proof, 200)}`,
    accepted && `It is ${prose(acceptedNote(accepted), 300)}`,
    result.trials && `It ${failureRate(result)}.`,
    result.replay && `Replay: ${code(result.replay, 1000)}`,
  ];
  return {
    ruleId: ruleIdOf(finding),
    level: gates ? 'error' : LEVELS[severity] === 'note' ? 'note' : 'warning',
    message: message(lines.filter(Boolean).join('\n')),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri },
          region: { startLine: line, startColumn: 1, endLine: line, endColumn: 1 },
        },
      },
    ],
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    ...(accepted && { suppressions: [{ kind: 'external', justification: clip(acceptedNote(accepted), 1000) }] }),
    ...(baseline && { baselineState: known ? 'unchanged' : 'new' }),
  };
}

/**
 * Code scanning closes the alerts that an upload lacks, within its category. A run that left probes untested gets a
 * category for just those that it tested, so that its findings arrive and close no others. A probe that was not exercised
 * counts as tested: most runs on a real model have some, and a category that changed with them would close no alert.
 */
function categoryOf({ results, reasons, partial, shard }: Report): object | undefined {
  const tested = results.filter(({ status, reason }) => !reason && status !== 'inconclusive');
  if (tested.length === results.length && reasons.length === 0 && !partial && !shard) return undefined;
  const ids = tested.map(({ probe_id }) => probe_id).sort();
  return { id: `gauntlet-incomplete-${digest(JSON.stringify(ids), 8)}/` };
}

function invocationOf(report: Report, omitted: number): object {
  // Code scanning rejects an unsuccessful run whole: it opens no alert and closes none.
  const executionSuccessful = report.verdict !== 'inconclusive' && !report.partial && !report.shard;
  const untested = reasonsOf(report).map(({ cause, fix }) => `${cause} ${fix ?? ''}`.trim());
  const notes = (level: string, texts: string[]): object[] =>
    texts.slice(0, MOST_NOTIFICATIONS).map((text) => ({ level, message: message(prose(text)) }));
  return {
    executionSuccessful,
    startTimeUtc: report.run.started_at,
    toolExecutionNotifications: [
      ...notes(
        executionSuccessful ? 'warning' : 'error',
        executionSuccessful
          ? untested
          : [report.verdict === 'inconclusive' ? headline(report) : ONLY_A_PART, ...untested],
      ),
      ...notes('warning', omitted > 0 ? [`Left out to fit code scanning: ${plural(omitted, 'finding')}.`] : []),
      ...notes('warning', notChecked(report, { withKinds: true })),
      ...notes('note', otherNotices(report).map(inPlainWords)),
    ],
  };
}

/** SARIF 2.1.0, with a result for each finding. */
export function* renderSarif(report: Report, placeOf: (probeId: string) => Place): Iterable<string> {
  const alerts = alertsOf(report);
  const rules = new Map<string, object>();
  let [written, bytes] = [0, 0];
  yield '{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"results":[';
  for (const alert of alerts.slice(0, MOST_RESULTS)) {
    const json = JSON.stringify(resultOf(alert, report, placeOf(alert.result.probe_id)));
    bytes += Buffer.byteLength(json);
    if (bytes > MOST_RESULT_BYTES) break;
    rules.set(ruleIdOf(alert.finding), ruleOf(alert.finding));
    yield `${written++ === 0 ? '' : ','}\n${json}`;
  }
  const rest = {
    tool: { driver: { name: 'Gauntlet', semanticVersion: version, rules: [...rules.values()] } },
    automationDetails: categoryOf(report),
    invocations: [invocationOf(report, alerts.length - written)],
    properties: { verdict: report.verdict, coverage: report.coverage },
  };
  yield `\n],${JSON.stringify(rest, null, 2).slice(1)}]}\n`;
}
