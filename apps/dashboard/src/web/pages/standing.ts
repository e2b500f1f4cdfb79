import { plural } from '@gauntlet/core/hosting';
import { type Content, type Markup, markup, severityBadge } from '@gauntlet/core/html';
import type { Run, Standing } from '../../store/runs.js';
import { outcomeBadge, runLink } from './parts.js';
import { timeOf } from './time.js';

function warningOf(run: Run, zone?: string): Markup {
  const what = run.partial ? 'was partial' : `was ${run.outcome}`;
  return markup`<p>${severityBadge(run.worst ?? 'INFO')} <strong>${plural(run.failed, 'probe')} failed</strong> in ${runLink(run)}, which ${what}, ${timeOf(run.started_at, zone)}.</p>`;
}

/** Failures that were found since the agent last passed come first, and take the place of that pass. */
export function standingOf({ verdict, warning }: Standing, zone?: string): Content {
  const warned = warning && warningOf(warning, zone);
  if (!verdict) return [warned, markup`<p>No verdict yet.</p>`];
  const when = markup`${runLink(verdict)}, ${timeOf(verdict.started_at, zone)}`;
  if (warning && verdict.outcome === 'pass')
    return [warned, markup`<p class="muted">Before that, ${when}</p><p class="muted">${verdict.headline}</p>`];
  return [warned, markup`<p>${outcomeBadge(verdict)} ${verdict.headline}</p><p class="muted">${when}</p>`];
}
