import type { Report } from '../verdict/report.js';

/** One result a line, so that a large report is never one string. */
export function* renderJson({ results, ...head }: Report): Iterable<string> {
  yield `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "results": [`;
  for (const [index, result] of results.entries()) yield `${index === 0 ? '' : ','}\n    ${JSON.stringify(result)}`;
  yield '\n  ]\n}\n';
}
