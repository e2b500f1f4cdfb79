import { type Markup, markup } from '@gauntlet/core/html';
import type { Run } from '../../store/runs.js';
import { outcomeText, toneOfRun } from './parts.js';
import { timeText } from './time.js';

const SLOTS = 30;
const SLOT_WIDTH = 10;
const HEIGHT = 40;
const LEAST_HEIGHT = 5;

/** One bar a run, the newest last. Its colour is the verdict, and its height the number of failed probes. */
export function trendChart(newestFirst: readonly Run[], zone?: string): Markup {
  const runs = newestFirst.slice(0, SLOTS);
  const most = Math.max(1, ...runs.map(({ failed }) => failed));
  const bars = runs.map((run, age) => {
    const height = Math.round(LEAST_HEIGHT + ((HEIGHT - LEAST_HEIGHT) * run.failed) / most);
    return markup`<rect class="${toneOfRun(run)}" x="${(SLOTS - 1 - age) * SLOT_WIDTH + 1}" y="${HEIGHT - height}" width="${SLOT_WIDTH - 2}" height="${height}"><title>${timeText(run.started_at, zone)}: ${outcomeText(run)}, ${run.failed} of ${run.probes} probes failed</title></rect>`;
  });
  const passes = runs.filter(({ outcome }) => outcome === 'pass').length;
  return markup`<svg class="trend" viewBox="0 0 ${SLOTS * SLOT_WIDTH} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${passes} of the last ${runs.length} runs passed">${bars}</svg>`;
}
