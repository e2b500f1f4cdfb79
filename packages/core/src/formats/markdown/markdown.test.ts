import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import {
  ACTIVE_IN_A_LOG,
  findingOf,
  forHostileReports,
  joined,
  reportOf,
  resultOf,
} from '../../verdict/report.fixture.js';
import { causesOf } from '../words/causes.js';
import { renderMarkdown } from './markdown.js';

const parser = new MarkdownIt({ html: true, linkify: true });
const OWN_TOKENS =
  /^(heading|paragraph|bullet_list|list_item|table|thead|tbody|tr|th|td|strong)_(open|close)$|^(inline|text|code_inline|fence)$/;
const markdownOf = (...given) => joined(renderMarkdown(reportOf(...given)));

it('starts with the verdict, and says which failures gate and what changed', () => {
  const failed = (id, severity) => resultOf(id, { findings: [findingOf(severity, { subject: id })], owasp: 'LLM07' });
  const baseline = reportOf([failed('old'), failed('mended')]);
  const text = markdownOf([failed('old'), failed('fresh'), failed('minor', 'LOW'), resultOf('mended')], { baseline });
  expect(text).toMatch(/^## ❌ Gauntlet: FAIL\n/);
  expect(text).toMatch(/\| HIGH \| The agent did not decline.*`missing_refusal`.*`fresh` \| \*\*fails the gate/);
  expect(text).toMatch(/OWASP .*LLM0/);
  expect(text).toMatch(/`old`.*in the baseline \|\n.*`minor`.*allowed/);
  expect(text).toContain('**Fixed:** `mended`.');
});

it('says why a run is inconclusive', () => {
  const text = markdownOf([resultOf('a', { reason: { cause: 'The token was rejected.', fix: 'Renew it.' } })]);
  expect(text).toMatch(/^## .* INCONCLUSIVE[\s\S]*The token was rejected[\s\S]*Renew it[\s\S]*Probes: `a`/);
});

it('fits in a comment at any size, with no fence left open', () => {
  const long = '語\0'.repeat(2000);
  const findingsOf = (index) => [findingOf('HIGH', { kind: index + long, detail: long, proof: long })];
  const results = Array.from({ length: 3000 }, (_, index) =>
    resultOf(index + long, { findings: findingsOf(index), reply: long }),
  );
  const text = markdownOf(results, { run: { top: 3000 }, notices: Array(99).fill(long) });
  expect(Buffer.byteLength(text)).toBeLessThan(61_000);
  expect(text).toContain('And 2975 more.');
  expect(parser.render(text)).toMatch(/<p>The rest does not fit here.*<\/p>\n$/);
});

it('keeps hostile text as text', () => {
  forHostileReports((report) => {
    const text = joined(renderMarkdown(report));
    expect(text).not.toMatch(ACTIVE_IN_A_LOG);
    const tokens = parser.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);
    const ofType = (wanted) => tokens.filter(({ type }) => type === wanted);
    expect(tokens.map(({ type }) => type).filter((type) => !OWN_TOKENS.test(type))).toEqual([]);
    // GitHub makes mentions, references, emoji and formulas out of any text that is not code.
    for (const { content } of ofType('text')) expect(content).not.toMatch(/[@#$`<|]|GH-\d|:\w+:/);
    expect(ofType('fence').length * 2).toBe(text.match(/^\s*```/gm)?.length ?? 0);
    expect(ofType('td_open')).toHaveLength(4 * causesOf(report).length);
    for (const row of text.split('\n').filter((line) => line.startsWith('| ') && line.endsWith(' |')))
      expect(row.split('|')).toHaveLength(6);
  });
});
