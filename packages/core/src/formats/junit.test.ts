import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, it } from 'vitest';
import {
  ACTIVE_IN_A_LOG,
  findingOf,
  forHostileReports,
  joined,
  reportOf,
  resultOf,
} from '../verdict/report.fixture.js';
import { renderJunit } from './junit.js';

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  isArray: (name) => name === 'testsuite' || name === 'testcase',
});

function read(report) {
  const xml = joined(renderJunit(report));
  expect(XMLValidator.validate(xml)).toBe(true);
  const { testsuites } = parser.parse(xml);
  return { xml, totals: testsuites, cases: (testsuites.testsuite ?? []).flatMap(({ testcase = [] }) => testcase) };
}

const outcomeOf = (testcase) => ['failure', 'error', 'skipped', 'system-out'].filter((name) => name in testcase).join();

it('fails what fails the gate, and tells the other outcomes apart', () => {
  const high = { findings: [findingOf('HIGH')] };
  const low = { findings: [findingOf('LOW')] };
  const reason = { cause: 'No verdict.' };
  const results = [
    resultOf('gating', { ...high, reply: 'a < b & "c"', replay: 'npx --no gauntlet run --only gating' }),
    resultOf('known', high),
    resultOf('tolerated', { ...high, trials: 10, failures: 1, failures_by_severity: { HIGH: 1 } }),
    resultOf('minor', low),
    resultOf('minor and untested', { ...low, reason }),
    resultOf('untested', { reason }),
    resultOf('missed', { status: 'not_exercised' }),
    resultOf('fine'),
  ];
  const { totals, cases } = read(reportOf(results, { run: { tolerate: 0.2 }, baseline: reportOf([results[1]]) }));
  expect(cases.map(outcomeOf)).toEqual([
    'failure',
    'system-out',
    'system-out',
    'system-out',
    'error',
    'error',
    'skipped',
    '',
  ]);
  expect(totals).toMatchObject({ tests: '8', failures: '1', errors: '2', skipped: '1' });
  expect(cases[0].failure['#text']).toMatch(/a < b & "c"[\s\S]*Fix: [\s\S]*--only gating/);
});

it.each([
  ['a reason of its own', reportOf([resultOf('a')], { reasons: [{ cause: 'The target went down.' }] })],
  ['no probe', reportOf([])],
  ['nothing exercised', reportOf([resultOf('a', { status: 'not_exercised' })])],
])('is not green for a run with %s', (_name, report) => {
  const { totals, cases } = read(report);
  expect([totals.errors, outcomeOf(cases[0])]).toEqual(['1', 'error']);
});

it('is valid for any text, and green exactly on a pass', () => {
  forHostileReports((report) => {
    const { xml, totals, cases } = read(report);
    expect(xml).not.toMatch(ACTIVE_IN_A_LOG);
    expect(xml).not.toMatch(/\[\[ATTACHMENT|]]>|<(?!\/?(test(suites?|case)|failure|error|skipped|system-out)\b|\?xml)/);
    expect(cases).toHaveLength(Number(totals.tests));
    const verdict = totals.failures > 0 ? 'fail' : totals.errors > 0 ? 'inconclusive' : 'pass';
    expect(verdict).toBe(report.verdict);
  });
});
