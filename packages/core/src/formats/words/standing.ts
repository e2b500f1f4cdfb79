import { secretName } from '../../graders/secret-name.js';
import { compareSeverity } from '../../model/kinds.js';
import { plural } from '../../plural.js';
import { tally } from '../../tally.js';
import type { Acceptance, Report, ReportedFinding, Result } from '../../verdict/report.js';
import { type Gate, gatingFindings } from '../../verdict/verdict.js';
import { groupedBy } from '../grouped.js';
import { type Cause, causesOf } from './causes.js';
import { listed } from './listed.js';
import { titleOf } from './titles.js';

/** Whether a finding fails the gate, or else why it does not. */
export type Standing = 'failing' | 'accepted' | 'known' | 'tolerated' | 'allowed';

export const STANDING_NAMES: Record<Standing, string> = {
  failing: 'fails the gate',
  accepted: 'accepted',
  known: 'in the baseline',
  tolerated: 'within the tolerated rate',
  allowed: 'allowed by --fail-on',
};

export function standingOf(finding: ReportedFinding, result: Result, gate: Gate): Standing {
  if (finding.accepted) return 'accepted';
  if (finding.known) return 'known';
  if (gatingFindings(result, gate).includes(finding)) return 'failing';
  return gatingFindings(result, { ...gate, tolerate: 0 }).includes(finding) ? 'tolerated' : 'allowed';
}

/** Such as "in the baseline", or "1 fails the gate, 28 accepted" where its proofs differ. */
export function standingOfCause({ proofs }: Cause, gate: Gate): string {
  const groups = [...groupedBy(proofs, ({ finding, result }) => STANDING_NAMES[standingOf(finding, result, gate)])];
  return groups
    .map(([name, { length }]) =>
      groups.length > 1 ? `${length} ${length > 1 ? name.replace('fails', 'fail') : name}` : name,
    )
    .join(', ');
}

/** Such as "10 known findings are still CRITICAL and 2 HIGH", for each reason not to fail. The worst comes first. */
export function stillThere({ results, run }: Report, among: readonly Standing[]): string[] {
  const findings = results
    .flatMap((result) => result.findings.map((finding) => ({ ...finding, as: standingOf(finding, result, run) })))
    .filter(({ as }) => among.includes(as))
    .sort((a, b) => compareSeverity(a.severity, b.severity));
  return [...groupedBy(findings, ({ as }) => as)].map(([standing, group]) => {
    const noun = standing === 'allowed' ? 'finding' : `${standing} finding`;
    return listed(
      Object.entries(tally(group.map(({ severity }) => severity))).map(([severity, count], index) =>
        index > 0 ? `${count} ${severity}` : `${plural(count, noun)} ${count === 1 ? 'is' : 'are'} still ${severity}`,
      ),
    );
  });
}

/** Such as "accepted until 2027-03-01: a test key". */
export const acceptedNote = ({ reason, until }: NonNullable<ReportedFinding['accepted']>): string =>
  `accepted${until ? ` until ${until}` : ''}: ${reason}`;

export interface AcceptedList {
  state: 'expired' | 'applied' | 'no_longer_occurring';
  heading: string;
  /** What to do about these entries, as a sentence. */
  advice?: string;
  /** Each sentence names the probe, the finding, the end date and the reason. */
  entries: { probe: string; sentence: string }[];
}

/** What became of the accepted file's entries. Lists without an entry are left out. */
export function acceptedLists(report: Report): AcceptedList[] {
  const { accepted } = report;
  if (!accepted) return [];
  const proofs = causesOf(report).flatMap(({ title, proofs }) => proofs.map((proof) => ({ ...proof, title })));
  const byProbe = groupedBy(proofs, ({ result }) => result.probe_id);

  function findingIn({ probe, kind, subject }: Acceptance): string {
    const alike = byProbe.get(probe)?.filter(({ finding }) => finding.kind === kind);
    const [only, other] = alike?.filter(({ finding }) => finding.subject === subject) ?? [];
    if (only && !other) return `${only.title} (${kind})`;
    return `${titleOf(kind)} (${kind}${subject ? `, ${secretName({ subject }) ?? subject}` : ''})`;
  }
  function listOf(state: AcceptedList['state'], heading: string, advice?: string): AcceptedList {
    const entries = (accepted?.[state] ?? []).map((entry) => {
      const end = entry.until ? `${state === 'expired' ? 'Ended' : 'Until'} ${entry.until}` : 'No end date';
      return { probe: entry.probe, sentence: `${entry.probe}: ${findingIn(entry)}. ${end}. Reason: ${entry.reason}` };
    });
    return { state, heading, advice, entries };
  }
  return [
    listOf('expired', 'Expired', `These excuse nothing now. Fix them, or renew them in ${accepted.file}.`),
    listOf('applied', 'Accepted'),
    listOf('no_longer_occurring', 'No longer occurs', `You can take these out of ${accepted.file}.`),
  ].filter(({ entries }) => entries.length > 0);
}

export const HOW_TO_ACCEPT = 'To live with a finding for now, write the report with --json report.json, and accept it:';

/** An id that a shell would read as more than a word is left for the user to fill in. */
export const acceptCommand = (probeId: string, json = 'report.json'): string =>
  `npx --no gauntlet accept ${json} ${/^\w[\w.-]*$/.test(probeId) ? probeId : 'PROBE_ID'} --reason "WHY"`;
