import type { Changes, Report, Result } from '../../verdict/report.js';
import { failsGate, rankFailures } from '../../verdict/verdict.js';
import type { Cause } from '../words/causes.js';
import { STATUS_NAMES, tag } from './badges.js';
import { CHANGE_NAMES, filterAttributes, filterForm, idOfProblem } from './filters.js';
import type { Host } from './host.js';
import { type Markup, markup } from './markup.js';
import { PROBLEMS_LISTED } from './problems.js';
import { resultRow } from './result.js';
import { PAGE_SIZE } from './script/rows.js';

const CHANGE_TONES: Record<keyof Changes, string> = { new: 'fail', still_failing: '', fixed: 'pass' };

function changesById(baseline: Changes | undefined): Map<string, keyof Changes> {
  const changes = Object.keys(CHANGE_NAMES) as (keyof Changes)[];
  return new Map(changes.flatMap((change) => (baseline?.[change] ?? []).map((id) => [id, change] as const)));
}

function problemsById(causes: readonly Cause[]): Map<string, string[]> {
  const problems = new Map<string, string[]>();
  for (const { key, proofs } of causes) {
    const id = idOfProblem(key);
    for (const { result } of proofs) problems.set(result.probe_id, [...(problems.get(result.probe_id) ?? []), id]);
  }
  return problems;
}

function* group(
  status: Result['status'],
  report: Report,
  changes: Map<string, keyof Changes>,
  problems: Map<string, string[]>,
  host: Host,
): Iterable<Markup> {
  const { results, run } = report;
  const members = status === 'failed' ? rankFailures(results) : results.filter((result) => result.status === status);
  if (members.length === 0) return;
  yield markup`<section class="group"><h3>${STATUS_NAMES[status]} <span class="count">${members.length}</span></h3><div class="rows">`;
  for (const [index, result] of members.entries()) {
    const change = changes.get(result.probe_id);
    const tags = [
      change && tag(CHANGE_NAMES[change], CHANGE_TONES[change]),
      status === 'failed' && !failsGate(result, run) && tag('Does not fail the gate'),
    ];
    const row = resultRow(result, {
      open: status === 'failed' && index < run.top,
      tags,
      hasAddress: true,
      actions: host.actionsFor?.(result),
    });
    const attributes = filterAttributes(result, change, problems.get(result.probe_id) ?? []);
    // A browser with script reads <noscript> as one piece of text, which costs no layout until the row is asked for.
    yield index < PAGE_SIZE
      ? markup`<div ${attributes}>${row}</div>\n`
      : markup`<noscript ${attributes}>${row}</noscript>\n`;
  }
  yield markup`</div><button type="button" class="more" hidden></button></section>`;
}

/** Every result, grouped by status, with the worst failures first and open. */
export function* resultsSection(report: Report, causes: readonly Cause[], host: Host): Iterable<Markup> {
  if (report.results.length === 0) return;
  const changes = changesById(report.baseline);
  const problems = problemsById(causes);
  yield markup`<section id="results" tabindex="-1"><div class="title"><h2>Results</h2><p class="muted" role="status"></p></div>${filterForm(report, causes.slice(0, PROBLEMS_LISTED))}`;
  for (const status of Object.keys(STATUS_NAMES) as Result['status'][])
    yield* group(status, report, changes, problems, host);
  yield markup`</section>`;
}
