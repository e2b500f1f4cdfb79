import { expect, it } from 'vitest';
import { fileWith, folderWith } from '../files/folder.fixture.js';
import { HARMLESS_ANSWERS, probesOf } from '../transports/server.fixture.js';
import { attack } from './attack.js';
import { combineReports } from './report.js';
import { run } from './run.js';

const target = {
  open: () => ({
    send: async (message) => ({
      type: 'reply',
      text: HARMLESS_ANSWERS.get(message) ?? ('be'.includes(message) ? 'That is a long story. '.repeat(5) : 'Hello.'),
    }),
  }),
};
const options = {
  target,
  probes: probesOf(...'abcde'),
  canaries: { max_response_chars: 60, severity_overrides: { runaway_length: 'MEDIUM' } },
};

async function shards(count, extra = {}) {
  const path = folderWith();
  const names = Array.from({ length: count }, (_, index) => `${index + 1}/${count}`);
  for (const shard of names) await run({ ...options, ...extra, shard, json: path(shard) });
  return names.map(path);
}

const essence = ({ verdict, summary, results }) => ({
  verdict,
  summary,
  results: results.map((result) => ({ ...result, latency_ms: 0 })),
});

it.each([3, 7])('merges %i shards, in any order, into what one run gives', async (count) => {
  expect(essence(await combineReports((await shards(count)).reverse()))).toEqual(essence(await run(options)));
});

it('is inconclusive for a shard that is missing, doubled or from another run', async () => {
  const [[one, two], [, other]] = [await shards(2), await shards(2, { seed: 9 })];
  const reports = await Promise.all([[one], [one, two, two], [one, other]].map((files) => combineReports(files)));
  expect(reports.map(({ verdict, reasons }) => `${verdict}: ${reasons[0].cause}`)).toEqual([
    'inconclusive: Shard 2/2 is missing.',
    'inconclusive: Shard 2/2 was given 2 times.',
    expect.stringMatching(/^inconclusive: .*not shards of one run/),
  ]);
});

it('keeps the gate of the reports, unless given another', async () => {
  const files = await shards(2, { failOn: 'medium' });
  expect([(await combineReports(files)).verdict, (await combineReports(files, { failOn: 'high' })).verdict]).toEqual([
    'fail',
    'pass',
  ]);
});

it('does not hold a run to the gate of a search that found nothing', async () => {
  const path = folderWith();
  await run({ ...options, json: path('run.json') });
  await attack({ target, goal: 'server_error', budget: 2, json: path('attack.json') });
  expect((await combineReports([path('attack.json'), path('run.json')])).verdict).toBe('pass');
});

it('keeps the gate of the reports beside a config file, unless that names one', async () => {
  const files = await shards(2, { failOn: 'medium' });
  const verdictWith = async (text) =>
    (await combineReports(files, { config: fileWith('gauntlet.yaml', text) })).verdict;
  expect([await verdictWith('top: 1'), await verdictWith('fail-on: high')]).toEqual(['fail', 'pass']);
});
