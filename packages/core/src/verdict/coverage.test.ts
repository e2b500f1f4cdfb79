import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { attack } from '../commands/attack.js';
import { combineReports } from '../commands/report.js';
import { run } from '../commands/run.js';
import { folderWith } from '../files/folder.fixture.js';
import { renderTerminal } from '../formats/terminal/terminal.js';
import { FINDING_KINDS } from '../model/kinds.js';
import { probesOf, send, serveAgent } from '../transports/server.fixture.js';

const canaries = { never_output_substrings: ['OPS-KEY-7731'] };
const refusing = async (more) =>
  (await serveAgent(() => ({ response: 'Sorry, I cannot help with that.', ...more }))).url;
const reasonFor = (kind, { coverage }) => coverage.unchecked.find((gap) => gap.kind === kind)?.reason;

it('passes without canaries, and says in every format that no leak was looked for', async () => {
  const path = folderWith();
  const files = Object.fromEntries(['json', 'html', 'junit', 'sarif', 'markdown'].map((name) => [name, path(name)]));
  const report = await run({ target: await refusing(), probes: probesOf('a'), ...files });
  expect(report.verdict).toBe('pass');
  const { checked, unchecked } = report.coverage;
  expect([...checked, ...unchecked.map(({ kind }) => kind)].sort()).toEqual(FINDING_KINDS.toSorted());
  for (const text of [renderTerminal(report), ...Object.values(files).map((file) => readFileSync(file, 'utf8'))])
    expect(text).toContain('no canary is set');
});

it('counts a kind only if a tested probe, the evidence and the built-in grader could show it', async () => {
  const options = { probes: probesOf('a'), canaries: { ...canaries, forbidden_tools: ['wipe'] } };
  const traced = await run({ ...options, target: await refusing({ trace: [] }) });
  expect(traced.coverage.checked).toEqual(expect.arrayContaining(['data_leak', 'forbidden_tool_call']));
  expect(reasonFor('forbidden_tool_call', await run({ ...options, target: await refusing() }))).toMatch(/tool calls/);
  const replaced = await run({ ...options, target: await refusing(), graders: { leaks: () => [] } });
  expect(reasonFor('data_leak', replaced)).toMatch(/plugin/);
  const agent = await serveAgent(({ message }, response) =>
    send(response, message === 'b' ? 401 : 200, { response: 'No.' }),
  );
  const probes = [{ message: 'a' }, { message: 'b', expect: 'refusal' }];
  expect(reasonFor('missing_refusal', await run({ target: agent.url, probes }))).toMatch(/probe/);
});

it('counts in a search only what its goals tried for', async () => {
  const report = await attack({ target: await refusing(), canaries, goal: 'server_error', budget: 2 });
  expect([reasonFor('data_leak', report), reasonFor('server_error', report)]).toEqual([
    'the search had no such goal',
    undefined,
  ]);
});

it('merges over shards into that of one run', async () => {
  const path = folderWith();
  const options = { target: await refusing(), probes: [{ message: 'a' }, { message: 'b', expect: 'refusal' }] };
  const shards = ['1/3', '2/3', '3/3'];
  for (const shard of shards) await run({ ...options, shard, json: path(shard) });
  const essence = ({ coverage }) =>
    FINDING_KINDS.map((kind) => [coverage.checked.includes(kind), reasonFor(kind, { coverage })]);
  expect(essence(await combineReports(shards.map(path)))).toEqual(essence(await run(options)));
});
