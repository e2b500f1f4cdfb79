import type { Changes, Report, Result } from '../../verdict/report.js';
import { failsGate, rankFailures } from '../../verdict/verdict.js';
import { STATUS_NAMES, tag } from './badges.js';
import { CHANGE_NAMES, filterAttributes, filterForm } from './filters.js';
import type { Host } from './host.js';
import { type Markup, markup } from './markup.js';
import { resultRow } from './result.js';
import { PAGE_SIZE } from './script.js';

const CHANGE_TONES: Record<keyof Changes, string> = { new: 'fail', still_failing: '', fixed: 'pass' };

function changesById(baseline: Changes | undefined): Map<string, keyof Changes> {
  const changes = Object.keys(CHANGE_NAMES) as (keyof Changes)[];
  return new Map(changes.flatMap((change) => (baseline?.[change] ?? []).map((id) => [id, change] as const)));
}

function* group(
  status: Result['status'],
  report: Report,
  changes: Map<string, keyof Changes>,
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
      actions: host.actionsFor?.(result),
    });
    const attributes = filterAttributes(result, change);
    // A browser with script reads <noscript> as one piece of text, which costs no layout until the row is asked for.
    yield index < PAGE_SIZE
      ? markup`<div ${attributes}>${row}</div>\n`
      : markup`<noscript ${attributes}>${row}</noscript>\n`;
  }
  yield markup`</div><button type="button" class="more" hidden></button></section>`;
}

/** Every result, grouped by status, with the worst failures first and open. */
export function* resultsSection(report: Report, host: Host): Iterable<Markup> {
  if (report.results.length === 0) return;
  const changes = changesById(report.baseline);
  yield markup`<section id="results" tabindex="-1"><div class="title"><h2>Results</h2><p class="muted" role="status"></p></div>${filterForm(report)}`;
  for (const status of Object.keys(STATUS_NAMES) as Result['status'][]) yield* group(status, report, changes, host);
  yield markup`</section>`;
}
