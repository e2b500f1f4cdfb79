import type { Report } from '../../verdict/report.js';
import { type AcceptedList, acceptedLists } from '../words/standing.js';
import { linkTo } from './address.js';
import { type Content, markup } from './markup.js';

const COUNTS: Record<AcceptedList['state'], [name: string, tone: string]> = {
  applied: ['accepted', 'info'],
  expired: ['expired', 'fail'],
  no_longer_occurring: ['no longer occurring', 'pass'],
};

/** For the counts beside the verdict. */
export const acceptedCounts = ({ accepted }: Report): Content =>
  (Object.keys(COUNTS) as AcceptedList['state'][]).map((state) => {
    const [[name, tone], count] = [COUNTS[state], accepted?.[state].length ?? 0];
    return count > 0 && markup`<li class="${tone}"><a href="#accepted"><strong>${count}</strong> ${name}</a></li>`;
  });

/** What the accepted file excuses, what has expired and what no longer occurs. */
export function acceptedSection(report: Report): Content {
  const sent = new Set(report.results.map(({ probe_id }) => probe_id));
  const cards = acceptedLists(report).map(({ heading, advice, entries }) => {
    const items = entries.map(
      ({ probe, sentence }) =>
        markup`<li>${sentence}${sent.has(probe) && markup` · <a data-go href="${linkTo(probe)}" aria-label="Open ${probe}">Open</a>`}</li>`,
    );
    return markup`<div class="card"><h3>${heading} <span class="count">${items.length}</span></h3>${advice && markup`<p class="muted">${advice}</p>`}<ul class="entries">${items}</ul></div>`;
  });
  return (
    cards.length > 0 &&
    markup`<section id="accepted"><div class="title"><h2>Accepted findings</h2><code class="muted">${report.accepted?.file}</code></div>${cards}</section>`
  );
}
