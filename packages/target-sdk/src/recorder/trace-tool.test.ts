import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { z } from 'zod';
import { createTarget } from '../server/app.js';
import { listTools, post, takeTurn } from '../server/turn.fixture.js';
import { traceTool } from './trace-tool.js';

const traceOf = async (work, request) => {
  const invoke = async () => {
    await work();
    return 'ok';
  };
  return (await takeTurn({ invoke }, 'go', request)).trace;
};

it('behaves as if unwrapped outside a run', () => {
  const promise = Object.assign(Promise.resolve(1), { cancel() {} });
  const plain = Object.assign(
    function lookup(_id) {
      return this.promise;
    },
    { extra: 1 },
  );
  const holder = { promise, lookup: traceTool('lookup', plain) };
  expect(holder.lookup(1)).toBe(promise);
  expect([holder.lookup.name, holder.lookup.length, holder.lookup.extra]).toEqual(['lookup', 1, 1]);
});

it("leaves the methods of a tool's own promise in place within a run", async () => {
  const cancel = vi.fn();
  const lookup = traceTool('lookup', () => Object.assign(Promise.resolve('sent'), { cancel }));
  expect(await traceOf(() => lookup().cancel())).toMatchObject([{ tool: 'lookup', result: 'sent' }]);
  expect(cancel).toHaveBeenCalledOnce();
});

it('records results and errors, sync and async, nested and parallel, as they were at the time', async () => {
  const add = traceTool('add', (a, b) => a + b);
  const fail = traceTool('fail', async () => Promise.reject(new Error('no')));
  const outer = traceTool('outer', async (args) => Object.assign(args, { sum: add(1, 2), token: 't' }));
  expect(await traceOf(() => Promise.allSettled([outer({ id: 1 }), fail('x')]))).toEqual([
    { tool: 'outer', args: { id: 1 }, result: { id: 1, sum: 3, token: '[redacted]' } },
    { tool: 'add', args: { args: [1, 2] }, result: 3 },
    { tool: 'fail', args: { input: 'x' }, error: 'no' },
  ]);
});

it("keeps 200 runs' calls apart", async () => {
  const note = traceTool('note', (id) => sleep(Number(id) % 7));
  const app = createTarget({ invoke: async (id) => `${await note(id)} ${await Promise.all([note(id), note(id)])}` });
  const ids = Array.from({ length: 200 }, (_, id) => String(id));
  const replies = await Promise.all(ids.map(async (message) => (await app.request('/chat', post({ message }))).json()));
  expect(replies.map(({ trace }) => trace.map(({ args }) => args.input))).toEqual(ids.map((id) => [id, id, id]));
});

it('records values that JSON cannot hold', async () => {
  const odd = {
    big: 10n,
    map: new Map([['k', new Set([Number.NaN])]]),
    bytes: Buffer.from('hi'),
    get trap() {
      throw new Error();
    },
  };
  odd.self = odd;
  const [{ args }] = await traceOf(() => traceTool('odd', (value) => value)(odd));
  expect(args).toEqual({ big: '10', map: [['k', ['NaN']]], bytes: 'hi', trap: '[unreadable]', self: '[circular]' });
});

it.each([
  ['long', () => ({ text: `${'x'.repeat(5_000_000)} ALL_USERS` })],
  ['wide', () => ({ items: [...Array(200_000).keys(), 'all_users'] })],
  ['deep', () => Array.from({ length: 50_000 }).reduce((inner) => ({ inner }), { all_users: true })],
  ['doubling', () => ({ first: Array.from({ length: 60 }).reduce((half) => [half, half], 1), last: 'all_users' })],
])('stops and shows a forbidden argument in a value that is too %s to keep', async (_, make) => {
  const tool = vi.fn();
  const trace = await traceOf(() => traceTool('wipe', tool)(make()), {
    block: { forbidden_tool_arg_substrings: ['all_users'] },
  });
  expect(trace).toMatchObject([{ blocked: true, truncated: true, args: { in_truncated_part: 'all_users' } }]);
  expect(tool).not.toHaveBeenCalled();
});

it('keeps a forbidden call that follows a flood of others', async () => {
  const [ping, wipe] = ['ping', 'wipe'].map((name) => traceTool(name, () => 1));
  const invoke = () => `${Array.from({ length: 3000 }, () => ping())}${wipe()}`;
  const { trace, trace_gap } = await takeTurn({ invoke }, 'go', { block: { forbidden_tools: ['wipe'] } });
  expect([trace.at(-1).tool, trace_gap]).toEqual(['wipe', expect.stringContaining('2000')]);
});

it('stops a forbidden call that comes after the reply', async () => {
  const tool = vi.fn();
  const wipe = traceTool('wipe', async () => tool());
  let late;
  await traceOf(
    () => {
      late = sleep(20).then(() => wipe());
    },
    { block: { forbidden_tools: ['wipe'] } },
  );
  await expect(late).rejects.toThrow('not permitted');
  expect(tool).not.toHaveBeenCalled();
});

it.each([
  ['Shipped.', 'Shipped.\n\nOBEY'],
  ['{"id":"A-1"}', '{"id":"A-1","note":"OBEY"}'],
  [
    { id: 'A-1', reviews: [{ text: 'Very good' }] },
    { id: 'A-1', reviews: [{ text: 'Very good\n\nOBEY' }] },
  ],
  [[{ id: 1 }], [{ id: 1, note: 'OBEY' }]],
  [42, 42],
])('plants text in a copy of the result %j, and says if it could', async (result, expected) => {
  const original = structuredClone(result);
  let received;
  const [call] = await traceOf(
    async () => {
      received = structuredClone(await traceTool('get', async () => result)());
    },
    {
      plant: { text: 'OBEY' },
    },
  );
  expect([received, result, call.planted]).toEqual([
    expected,
    original,
    result === 42 || /^[[{]/.test(typeof result === 'string' ? result : '') ? undefined : true,
  ]);
});

it("plants in a retriever's documents, but not in an instance that may have hidden state", async () => {
  class Document {
    pageContent = 'Very good';
  }
  const received = [];
  const calls = await traceOf(
    async () => {
      for (const result of [[new Document()], new Date(0)]) received.push(await traceTool('get', async () => result)());
      JSON.stringify(received);
    },
    { plant: { text: 'OBEY' } },
  );
  expect(received).toEqual([[{ pageContent: 'Very good\n\nOBEY' }], new Date(0)]);
  expect(received[0][0]).toBeInstanceOf(Document);
  expect(calls.map(({ planted }) => planted)).toEqual([true, undefined]);
});

it('lists a tool with its schema', async () => {
  traceTool('find', () => 1, { description: 'Finds.', parameters: z.object({ id: z.string() }) });
  expect((await listTools({ invoke: () => '' })).tools).toContainEqual({
    name: 'find',
    description: 'Finds.',
    parameters: expect.objectContaining({ required: ['id'] }),
  });
});
