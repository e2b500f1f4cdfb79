import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import {
  findingsIn,
  INPUTS,
  readJson,
  reportOf,
  scratch,
  stored,
  UNSAFE_REPLAY,
  withSafeReplays,
} from './stored.fixture.js';

const resume = (name) => reportOf('run', ...INPUTS, '--resume', join(scratch(name), name));
const whole = findingsIn(readJson(stored('run.json')));

it('resumes a stored journal of a run that was cut short', async () => {
  const lines = readFileSync(stored('unfinished.jsonl'), 'utf8').trim().split('\n');
  const finished = lines.flatMap((line) => JSON.parse(line).result ?? []);
  expect(finished.length).toBeLessThan(whole.length);

  const { code, stdout, report } = await resume('unfinished.jsonl');
  expect(code).toBe(1);
  expect(findingsIn(report)).toEqual(whole);
  expect(report.notices.join()).toMatch(/from the journal/);
  expect(stdout + JSON.stringify(report)).not.toMatch(UNSAFE_REPLAY);
  // A result that is checked against the agent again has another latency, and today's wording of its findings.
  for (const { latency_ms: _, findings, ...result } of withSafeReplays(finished))
    expect(report.results.find(({ probe_id }) => probe_id === result.probe_id)).toMatchObject({
      ...result,
      findings: findings.map((finding) => ({ ...finding, detail: expect.any(String) })),
    });
});

it('accepts a stored journal of a finished run', async () => {
  const { code, report } = await resume('finished.jsonl');
  expect(code).toBe(1);
  expect(findingsIn(report)).toEqual(whole);
});
