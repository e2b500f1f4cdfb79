import { createHash } from 'node:crypto';
import type { Report } from '../../verdict/report.js';
import { causesOf } from '../words/causes.js';
import { inPlainWords } from '../words/finding-text.js';
import { otherNotices } from '../words/wording.js';
import { acceptedSection } from './accepted.js';
import { breakdown } from './breakdown.js';
import type { Host } from './host.js';
import { type Markup, markup } from './markup.js';
import {
  attackSection,
  changesSection,
  gapsCard,
  reasonsSection,
  runCard,
  savedSection,
  verdictCard,
} from './overview.js';
import { problemsSection } from './problems.js';
import { resultsSection } from './results.js';
import { REPORT_SCRIPT } from './script/index.js';
import { REPORT_STYLESHEET } from './stylesheet.js';

/** The report without a page around it. It has no style attribute and no inline handler. */
export function* reportBody(report: Report, host: Host = {}): Iterable<Markup> {
  const { baseline, attack, saved } = report;
  const causes = causesOf(report);
  const troubles = [problemsSection(causes, report), reasonsSection(report)];
  const news = (report.verdict === 'inconclusive' ? troubles.toReversed() : troubles).filter(Boolean);
  yield markup`<article class="report">${[
    verdictCard(report),
    markup`<div class="lead">${gapsCard(report)}${news.length > 0 && markup`<div class="stack">${news}</div>`}${runCard(report)}</div>`,
    acceptedSection(report),
    baseline && changesSection(baseline),
    attack && attackSection(attack),
    breakdown(report),
    otherNotices(report).map(
      (notice) => markup`<p class="callout info"><strong>Note:</strong> ${inPlainWords(notice)}</p>`,
    ),
    saved && savedSection(saved),
  ]}`;
  yield* resultsSection(report, causes, host);
  yield markup`</article>`;
}

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** Reads the same in a browser, and cannot command a CI runner if the file is printed to its log. */
const inert = (piece: Markup): string => piece.replace(/:(?=:)|#(?=#)/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** One file that needs nothing else, and may load nothing else. */
export function* renderHtml(report: Report): Iterable<string> {
  const policy = `default-src 'none'; style-src ${hashOf(REPORT_STYLESHEET)}; script-src ${hashOf(REPORT_SCRIPT)}; base-uri 'none'; form-action 'none'`;
  yield `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${inert(markup`<title>${report.verdict.toUpperCase()} · ${report.run.target} · Gauntlet</title>`)}
<style>${REPORT_STYLESHEET}</style></head><body><main>`;
  for (const piece of reportBody(report)) yield inert(piece);
  yield `</main><script>${REPORT_SCRIPT}</script></body></html>\n`;
}
