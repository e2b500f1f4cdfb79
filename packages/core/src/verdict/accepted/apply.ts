import { compareSeverity } from '../../model/kinds.js';
import type { Mask } from '../../secrets/mask-turns.js';
import type { Acceptance, Report, ReportedFinding, Result } from '../report.js';
import { couldFind, type Watch } from '../retested.js';
import { type Entry, identityOf, isAbout, keyOf, needsOf, today } from './entry.js';

/** An accepted file, as it was read. */
export interface Accepted {
  file: string;
  entries: readonly Entry[];
  /** For what people typed into the file, and for what a report with --reveal shows. */
  mask: Mask;
}

type Parts = Watch & Pick<Report, 'results' | 'notices' | 'accepted'>;

const NOTICE = 'Not accepted: ';

const hasExpired = ({ until }: Entry): boolean => until !== undefined && until < today();

/** The findings that an entry excuses, or else why it excuses none of those that it is about. */
function judge(
  entry: Entry,
  findings: readonly ReportedFinding[],
  mask: Mask,
): { own: ReportedFinding[]; objection?: string } {
  const own = findings.filter((finding) => isAbout(entry, identityOf(finding, mask)));
  if (new Set(own.map((finding) => keyOf(identityOf(finding, mask)))).size > 1)
    return { own, objection: 'fits several findings, and can excuse only one' };
  const worse = own.find(({ severity }) => compareSeverity(severity, entry.severity ?? severity) < 0);
  return { own, objection: worse && `is for ${entry.severity}, and the finding is now ${worse.severity}` };
}

function isGone(entry: Entry, results: readonly Result[], watch: Watch): boolean {
  const needs = needsOf(entry);
  // A short canary's fingerprint changes with the long one beside it, while its tag stays.
  const mayBeIt = ({ kind, need }: ReportedFinding): boolean =>
    kind === entry.kind && Boolean(entry.fingerprint && need) && needs.includes(need);
  return (
    results.length > 0 &&
    results.every(
      ({ status, reason, findings }) => ['passed', 'failed'].includes(status) && !reason && !findings.some(mayBeIt),
    ) &&
    needs.some((need) => couldFind(watch, { ...entry, need }))
  );
}

function unmarked(result: Result): Result {
  if (result.findings.length === 0) return result;
  return { ...result, findings: result.findings.map(({ accepted: _, acceptance_expired: __, ...finding }) => finding) };
}

/** Marks the findings that the file excuses today, in place of any earlier marks, and lists what came of each entry. */
export function withAccepted<Given extends Parts>(given: Given, accepted: Accepted | undefined): Given {
  const { accepted: earlier, ...parts } = given;
  const results = parts.results.map(unmarked);
  const notices = parts.notices.filter((notice) => !notice.startsWith(NOTICE));
  if (!accepted) {
    if (earlier?.applied.length)
      notices.push(`${NOTICE}what ${earlier.file} excused when the report was made. Name that file with --accepted.`);
    return { ...parts, results, notices } as Given;
  }

  const { file, entries, mask } = accepted;
  const lists: NonNullable<Report['accepted']> = { file, applied: [], expired: [], no_longer_occurring: [] };
  for (const entry of entries) {
    const { probe, kind, subject, until } = entry;
    const terms = { reason: mask(entry.reason), ...(until && { until }) };
    const listed: Acceptance = { probe, kind, ...(subject && { subject: mask(subject) }), ...terms };
    const ofProbe = results.filter(({ probe_id }) => probe_id === probe);
    const { own, objection } = judge(
      entry,
      ofProbe.flatMap(({ findings }) => findings),
      mask,
    );
    if (hasExpired(entry)) {
      lists.expired.push(listed);
      for (const finding of own) {
        finding.acceptance_expired = until;
        delete finding.known;
      }
    } else if (objection)
      notices.push(`${NOTICE}the entry for ${kind} of ${probe} in ${file} ${objection}. Use gauntlet accept.`);
    else if (own.length > 0) {
      lists.applied.push(listed);
      for (const finding of own) finding.accepted = terms;
    } else if (isGone(entry, ofProbe, parts)) lists.no_longer_occurring.push(listed);
  }
  return { ...parts, results, notices, accepted: lists } as Given;
}
