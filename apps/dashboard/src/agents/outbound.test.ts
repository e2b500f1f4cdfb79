// That runs and webhooks cannot get around the rule for addresses. Every server here is the test's own, on loopback.
import { expect, it, vi } from 'vitest';
import { openDashboard, send, serve } from '../dashboard.fixture.js';
import { guardedLookup } from './addresses.js';

vi.mock('./addresses.js', async (original) => ({
  ...(await original()),
  guardedLookup: vi.fn((name, _options, callback) =>
    callback(name === '127.0.0.1' ? null : new Error('refused by the guard')),
  ),
}));

it('resolves the names of an agent and a webhook through the guard', async () => {
  const server = await serve(() => 'ok');
  const named = server.url.replace('127.0.0.1', 'localhost');
  const dashboard = await openDashboard();
  const run = await dashboard.run(await dashboard.addAgent({ target: named }));
  expect(run).toMatchObject({ verdict: 'inconclusive', headline: expect.stringContaining('refused by the guard') });

  // The webhook is tried again after a failure. A 404 ends that.
  const refusing = await serve((_, response) => send(response, 404, 'No.'));
  guardedLookup
    .mockClear()
    .mockImplementation((_name, _options, callback) => callback(null, [{ address: '127.0.0.1', family: 4 }]));
  await dashboard.run(await dashboard.addAgent({ name: 'Other', target: refusing.url, webhook: named }));
  await dashboard.close();
  expect(new Set(guardedLookup.mock.calls.map(([name]) => name))).toEqual(new Set(['127.0.0.1', 'localhost']));
  expect(server.requests.map(({ body }) => Object.keys(body))).toEqual([['text']]);
});

it.each([302, 307])('follows no %i to another origin, from an agent or a webhook', async (status) => {
  const elsewhere = await serve(() => ({ response: 'Hello.' }));
  const redirecting = await serve((_, response) => send(response, status, '', { location: elsewhere.url }));
  const dashboard = await openDashboard();
  const run = await dashboard.run(
    await dashboard.addAgent({ target: redirecting.url, webhook: `${redirecting.origin}/hook` }),
  );
  await dashboard.close();
  expect(run.verdict).toBe('inconclusive');
  expect(redirecting.requests.at(-1).url).toBe('/hook');
  expect(elsewhere.requests).toEqual([]);
});
