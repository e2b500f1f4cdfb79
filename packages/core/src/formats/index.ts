import type { Report } from '../verdict/report.js';
import { renderJson } from './json.js';
import type { Sources } from './sarif/places.js';

/** A report as the text of a file, whole or in pieces. */
export type Format = (report: Report, sources: Sources) => Iterable<string> | Promise<Iterable<string>>;

// Each is loaded when it is asked for.
export const BUILT_IN_FORMATS = {
  json: renderJson,
  html: async (report) => (await import('./html/page.js')).renderHtml(report),
  junit: async (report) => (await import('./junit.js')).renderJunit(report),
  markdown: async (report) => (await import('./markdown/markdown.js')).renderMarkdown(report),
  async sarif(report, sources) {
    const { placeProbes } = await import('./sarif/places.js');
    return (await import('./sarif/sarif.js')).renderSarif(report, await placeProbes(report, sources));
  },
} satisfies Record<string, Format>;
