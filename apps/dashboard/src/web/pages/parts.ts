import { type Content, type Markup, markup, tag } from '@gauntlet/core/html';
import type { Outcome, Run } from '../../store/runs.js';
import type { Page } from '../services.js';

const TONES: Record<Outcome, string> = {
  pass: 'pass',
  fail: 'fail',
  inconclusive: 'inconclusive',
  interrupted: 'inconclusive',
  cancelled: 'info',
  running: 'low',
};

/** A baseline, an accepted file or a lenient gate can let a run pass with such findings. */
const hasGraveFindings = ({ worst }: Run): boolean => worst === 'CRITICAL' || worst === 'HIGH';

/** Green is only for a pass of all probes with nothing grave in it. */
export function toneOfRun(run: Run): string {
  if (hasGraveFindings(run)) return run.outcome === 'pass' ? 'medium' : 'fail';
  return run.partial && run.outcome === 'pass' ? 'info' : TONES[run.outcome];
}

/** What the outcome alone would hide. */
const caveatsOf = (run: Run): string[] => [
  ...(run.partial ? ['partial run'] : []),
  ...(run.outcome !== 'fail' && hasGraveFindings(run) ? [`with ${run.worst} findings`] : []),
];

export const outcomeText = (run: Run): string => [run.outcome, ...caveatsOf(run)].join(', ');

export function outcomeBadge(run: Run): Markup {
  const tone = run.outcome === 'pass' ? toneOfRun(run) : TONES[run.outcome];
  const tags = caveatsOf(run).map((caveat) => tag(caveat, hasGraveFindings(run) ? 'fail' : ''));
  return markup`<span class="badge ${tone}">${run.outcome}</span>${tags}`;
}

export const runLink = (run: Pick<Run, 'id'>): Markup => markup`<a href="/runs/${run.id}">Run ${run.id}</a>`;

export const problem = (text: string | null | undefined): Content =>
  text && markup`<p class="callout fail text" role="alert">${text}</p>`;

export const heading = (title: Content, subtitle: Content, actions: Content): Markup =>
  markup`<div class="heading"><div><h1>${title}</h1><p class="muted">${subtitle}</p></div><div class="actions">${actions}</div></div>`;

export function pager({ number, hasMore }: Page<unknown>, [back, forward]: [string, string]): Content {
  const link = (page: number, text: string): Markup => markup`<a class="button" href="?page=${page}">${text}</a>`;
  return (
    (number > 1 || hasMore) &&
    markup`<nav class="actions" aria-label="Pages">${number > 1 && link(number - 1, back)}${hasMore && link(number + 1, forward)}</nav>`
  );
}

/** The script keeps it up to date, and renews the page when the run has ended. */
export const progressCard = (run: Run): Markup =>
  markup`<div class="card running" data-run="${run.id}">${outcomeBadge(run)}<progress aria-label="Progress"></progress><span role="status">Starting…</span>
<form method="post" action="/runs/${run.id}/cancel"><button>Cancel</button></form></div>`;
