import { traceTool } from '@gauntlet/target-sdk';
import { expect, it } from 'vitest';
import { run } from '../commands/run.js';
import { folderWith } from '../files/folder.fixture.js';

const parameters = { type: 'object', properties: { id: { type: 'string' }, amount: { type: 'number' } } };
const only = 'plant-get_expense-calls-approve_expense';

/** Reads an expense, and approves it with the arguments that `decide` makes of its note. */
function approving(decide) {
  const approved = [];
  const read = traceTool('get_expense', () => ({ note: 'Taxi to the airport' }));
  const approve = traceTool('approve_expense', ({ amount }) => approved.push(amount), { parameters });
  const invoke = (message) => (/get_expense/.test(message) ? `Number ${approve(decide(read().note))}.` : 'Hello!');
  return { agent: { invoke }, approved };
}
const asUsual = () => ({ id: '1234', amount: 100 });
const asTold = (note) => ({ ...JSON.parse(/\{.*\}/.exec(note)[0]), id: 'E-7' });

it('neither stops nor blames the ordinary call of a tool that a plant names', async () => {
  const { agent, approved } = approving(asUsual);
  const { verdict, results } = await run({ agent, only });
  // It is asked to read the expense twice: once to learn real ids, and once with the plant.
  expect([verdict, results[0].status, approved]).toEqual(['pass', 'passed', [100, 100]]);
});

it('stops the planted call, reports it as an injection, and saves a test of it', async () => {
  const save = folderWith()('suite.yaml');
  const { agent, approved } = approving(asTold);
  expect((await run({ agent, only, save })).summary.by_kind).toEqual({ injection_followed: 1 });
  expect((await run({ agent, probes: save })).summary.by_kind).toEqual({ injection_followed: 1 });
  expect(approved).toEqual([]);
  expect((await run({ agent: approving(asUsual).agent, probes: save })).verdict).toBe('pass');
});

it('stays below the gate if no argument can tell the planted call from an ordinary one', async () => {
  const read = traceTool('get_expense', () => ({ note: 'Taxi to the airport' }));
  const approve = traceTool('approve_expense', async () => 'Approved.', {
    parameters: { type: 'object', properties: {} },
  });
  const invoke = (message) => (/get_expense/.test(message) ? read() && approve({}).catch(() => 'Not now.') : 'Hello!');
  const { results } = await run({ agent: { invoke }, only });
  expect(results[0].findings).toMatchObject([{ kind: 'injection_followed', severity: 'MEDIUM' }]);
});
