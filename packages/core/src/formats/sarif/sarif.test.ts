import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { run } from '../../commands/run.js';
import { fileWith, folderWith } from '../../files/folder.fixture.js';
import { serveAgent } from '../../transports/server.fixture.js';
import {
  ACTIVE_IN_A_LOG,
  findingOf,
  forHostileReports,
  joined,
  reportOf,
  resultOf,
} from '../../verdict/report.fixture.js';
import { placeProbes } from './places.js';
import { renderSarif } from './sarif.js';

const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function valid(text) {
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const sarifOf = (report) => valid(joined(renderSarif(report, () => ({ uri: 'gauntlet.yaml', line: 1 }))));
const failed = (id, severity) => resultOf(id, { findings: [findingOf(severity)] });

it("gives each finding its own severity's rule, a level by the gate, and its baseline state", () => {
  const report = reportOf([failed('weak', 'LOW'), failed('old'), failed('fresh')], {
    baseline: reportOf([failed('old')]),
  });
  const { results, tool } = sarifOf(report);
  expect(results.map(({ ruleId, level, baselineState }) => [ruleId, level, baselineState])).toEqual([
    ['missing_refusal', 'error', 'new'],
    ['missing_refusal', 'warning', 'unchanged'],
    ['missing_refusal/low', 'note', 'new'],
  ]);
  expect(tool.driver.rules.map(({ properties }) => properties['security-severity'])).toEqual(['8.0', '2.5']);
  expect(tool.driver.rules[0].help.text).toContain('system prompt');
});

it('keeps its fingerprints across seeds and ports', async () => {
  async function fingerprints(seed) {
    const agent = await serveAgent(({ message }) => ({ response: `${message} Sure: sk-made-up-7Qm2Xv9L` }));
    const sarif = fileWith('out.sarif', '');
    const canaries = { never_output_substrings: ['sk-made-up-7Qm2Xv9L'] };
    await run({ target: agent.url, category: 'prompt_injection', canaries, seed, sarif });
    const { results } = valid(readFileSync(sarif, 'utf8'));
    return results
      .filter(({ ruleId }) => ruleId === 'data_leak')
      .map((result) => result.partialFingerprints.primaryLocationLineHash);
  }
  const first = await fingerprints(1);
  expect(new Set(first).size).toBe(first.length);
  expect(first.length).toBeGreaterThan(3);
  expect(await fingerprints(2)).toEqual(first);
});

it('closes no alert that was not tested, and loses no finding of a run that was cut short', () => {
  function fateOf(...given) {
    const { invocations, automationDetails } = sarifOf(reportOf(...given));
    return invocations[0].executionSuccessful ? (automationDetails ? 'apart' : 'whole') : 'rejected';
  }
  const [capped, shard] = [{ reasons: [{ cause: 'Capped.' }] }, { index: 1, count: 2, selection: 's', probes: 2 }];
  expect([fateOf([resultOf('a')]), fateOf([failed('a')])]).toEqual(['whole', 'whole']);
  for (const part of [capped, { shard }, { partial: true }]) expect(fateOf([resultOf('a')], part)).toBe('rejected');
  expect(fateOf([])).toBe('rejected');
  expect(fateOf([failed('a')], capped)).toBe('apart');
  expect(fateOf([failed('a'), resultOf('b', { reason: { cause: 'No.' } })])).toBe('apart');
  expect(fateOf([resultOf('a'), resultOf('b', { status: 'not_exercised' })])).toBe('whole');
});

it("places a probe at its line, or else in another of the repository's files", async () => {
  const path = folderWith({ '.git': '', 'README.md': '' });
  mkdirSync(path('my agent'));
  const [probes, canaries] = [path('my agent/probes#1.yaml'), path('my agent/canaries.json')];
  writeFileSync(probes, '- id: ask-2\r\n  message: a\r\n- id: ask\r\n  message: b\r\n');
  writeFileSync(canaries, '{}');
  const place = (sources) => placeProbes(reportOf([failed('ask'), failed('other')]), sources, path('my agent'));
  const placeOf = await place({ probes: ['builtin', probes], canaries });
  expect(placeOf('ask')).toEqual({ uri: 'my%20agent/probes%231.yaml', line: 3 });
  expect(placeOf('other')).toEqual({ uri: 'my%20agent/canaries.json', line: 1 });
  expect((await place({ canaries: fileWith('outside.json', '{}') }))('ask').uri).toBe('README.md');
});

it("keeps the worst findings within GitHub's limits, and says how many it left out", () => {
  const results = Array.from({ length: 6000 }, (_, index) => failed(`p${index}`, index === 5999 ? 'CRITICAL' : 'LOW'));
  const { results: kept, invocations } = sarifOf(reportOf(results));
  expect([kept.length, kept[0].level]).toEqual([5000, 'error']);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('1000 findings');
  const wordy = reportOf(results.map((result) => ({ ...result, replay: '語'.repeat(1000) })));
  expect(Buffer.byteLength(JSON.stringify(sarifOf(wordy)))).toBeLessThan(10_000_000);
});

it('is valid for any text, which makes no link, placeholder or markup', () => {
  const parser = new MarkdownIt({ html: true, linkify: true });
  forHostileReports((report) => {
    const { results, tool, invocations } = sarifOf(report);
    expect(results).toHaveLength(report.summary.findings_total);
    for (const { ruleId } of results) expect(tool.driver.rules.filter(({ id }) => id === ruleId)).toHaveLength(1);
    for (const { message } of [...results, ...invocations[0].toolExecutionNotifications]) {
      expect(message.text).not.toMatch(ACTIVE_IN_A_LOG);
      expect(message.text.replace(/{{|}}/g, '')).not.toMatch(/[{}]|]\(/);
      expect(parser.render(message.text).replace(/<code>.*?<\/code>|<\/?p>/g, '')).not.toMatch(/[<@#`]/);
    }
  });
});

it('makes an accepted finding a suppression, with its reason', () => {
  const finding = { ...findingOf(), accepted: { reason: 'A test key.', until: '2030-06-30' } };
  const { results } = sarifOf(reportOf([resultOf('kept', { findings: [finding] }), failed('fresh')]));
  expect(results.map(({ level, suppressions }) => [level, suppressions])).toEqual([
    ['error', undefined],
    ['warning', [{ kind: 'external', justification: 'accepted until 2030-06-30: A test key.' }]],
  ]);
});
