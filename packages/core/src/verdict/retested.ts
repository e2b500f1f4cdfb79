import type { Report, ReportedFinding, Result } from './report.js';

/** What a run had to find things with. A report of the first release says neither. */
export type Watch = Pick<Report, 'coverage' | 'watched'>;

/** Whether a run that sent the finding's probe would have had the finding, if the fault were still there. */
export function couldFind(
  { coverage, watched }: Watch,
  { kind, need, grader }: Pick<ReportedFinding, 'kind' | 'need' | 'grader'>,
): boolean {
  const isUnchecked =
    !grader && coverage?.unchecked.some((gap) => gap.kind === kind) && !coverage.checked.includes(kind);
  return !isUnchecked && (!need || !watched || watched.includes(need));
}

/** The same for all of a failed result. In a report of the first release, only its regression test names the needs. */
export function couldFindAll(watch: Watch, { findings, regression }: Result): boolean {
  const needs = [regression?.needs ?? []].flat().map(String);
  return (
    findings.every((finding) => couldFind(watch, finding)) &&
    needs.every((need) => watch.watched?.includes(need) ?? true)
  );
}
