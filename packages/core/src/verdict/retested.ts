import { needOfProbe, PROBE_NEED } from '../probes/expectations.js';
import type { Report, ReportedFinding, Result } from './report.js';

/** What a run had to find things with. A report of the first release says neither. */
export type Watch = Pick<Report, 'coverage' | 'watched'>;

const sets = new WeakMap<readonly string[], Set<string>>();

/** The list has an item for most probes, and is searched for each finding. */
function isWatched({ watched }: Watch, need: string): boolean {
  if (!watched) return true;
  const set = sets.get(watched) ?? new Set(watched);
  sets.set(watched, set);
  return set.has(need) || (need.startsWith(`${PROBE_NEED}#`) && !set.has(PROBE_NEED));
}

/** Whether a run that sent the finding's probe would have had the finding, if the fault were still there. */
export function couldFind(
  { coverage, watched }: Watch,
  { kind, need, grader }: Pick<ReportedFinding, 'kind' | 'need' | 'grader'>,
): boolean {
  const isUnchecked =
    !grader && coverage?.unchecked.some((gap) => gap.kind === kind) && !coverage.checked.includes(kind);
  return !isUnchecked && (!need || isWatched({ watched }, need));
}

/** The same for all of a failed result. In a report of the first release, only its regression test names the needs. */
export function couldFindAll(watch: Watch, { probe_id, findings, regression }: Result): boolean {
  const needs = [regression?.needs ?? []].flat().map(String);
  return (
    findings.every((finding) =>
      couldFind(watch, { ...finding, need: finding.need ?? needOfProbe(probe_id, finding) }),
    ) && needs.every((need) => isWatched(watch, need))
  );
}
