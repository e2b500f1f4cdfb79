import { expect, it, onTestFinished, vi } from 'vitest';
import { findingOf, openDashboard, reportOf, reportWith, resultOf, send, serve } from '../dashboard.fixture.js';
import { storeUpload } from '../runs/uploads.js';
import { KEY, openStore } from '../store/store.fixture.js';
import { createWebhooks } from './webhook.js';

async function webhookFor(name, answer = () => 'ok', login = '') {
  const hook = await serve(answer);
  const store = openStore();
  store.agents.add({
    name,
    label: '',
    settings: {},
    secrets: { webhook: hook.url.replace('//', `//${login}`) },
    next_run_at: null,
  });
  const { sendAlerts, settled } = createWebhooks(store, 'https://gauntlet.example');
  async function after(report) {
    storeUpload(store, report, name);
    sendAlerts();
    await settled();
    return hook.requests.splice(0);
  }
  return { after, store, hook };
}

// Each word is a run, and each letter a probe of it. A dash is a probe that was not sent.
it.each([
  ['a new failure, once', 'PP PP FP FP FF', ['', '', '1 proof: `p0`', '', 'of which 1 new: `p1`']],
  ['a first run that fails', 'FF', ['new failures, from 1 problem']],
  ['a recovery, once', 'FF FP PP PP', ['new failure', '', 'recovered', '']],
  ['an outage, once, and its end', 'P I I P', ['', 'could not be tested', '', 'recovered']],
  ['a failure that outlasts an outage', 'F I F F', ['new failure', 'could not be tested', 'still failing', '']],
  ['a finding only once it fails the gate', 'P L F', ['', '', 'new failure']],
  ['no recovery that left the failure out', 'FP -P FP PP', ['new failure', '', '', 'recovered']],
  ['a recovery after a run of other probes', 'FP -P PP', ['new failure', '', 'recovered']],
  ['no failure again after a run of other probes', 'FP -F FF', ['`p0`', '`p1`', '']],
])('tells of %s', async (_, history, expected) => {
  const { after } = await webhookFor('Store');
  const told = [];
  for (const run of history.split(' ')) {
    const states = [...run].map((state, index) => [`p${index}`, state]).filter(([, state]) => state !== '-');
    told.push((await after(reportWith(Object.fromEntries(states)))).map(({ body }) => body.text));
  }
  expect(told).toEqual(expected.map((text) => (text ? [expect.stringContaining(text)] : [])));
});

it('says nothing of an old report that is uploaded late', async () => {
  const { after } = await webhookFor('Store');
  const [old, latest] = [reportWith({ a: 'F' }), reportWith({ a: 'P' })];
  expect([await after(latest), await after(old)]).toEqual([[], []]);
});

it('tells of a late report where no later run tested its probes, and of no failure or recovery twice', async () => {
  const { after } = await webhookFor('Store');
  const [first, second, third, fourth] = [{ a: 'P' }, { a: 'F' }, { a: 'F' }, { b: 'P' }].map((run) => reportWith(run));
  const counts = [];
  for (const report of [fourth, third, second, first, reportWith({ a: 'F' })])
    counts.push((await after(report)).length);
  expect(counts).toEqual([0, 1, 0, 0, 0]);
});

it('calls no failure recovered that a baseline excused', async () => {
  const { after } = await webhookFor('Store');
  await after(reportWith({ a: 'F' }));
  const excused = reportOf([resultOf('a', { findings: [findingOf('HIGH', { known: true })] })], {
    run: reportWith({}).run,
  });
  expect([await after(excused), await after(reportWith({ a: 'F' }))]).toEqual([[], []]);
});

it('sends after a restart what was stored and not yet sent', async () => {
  const { store, hook } = await webhookFor('Store');
  storeUpload(store, reportWith({ a: 'F' }), 'Store');
  store.close();
  await (await openDashboard({ data: store.folder, env: { GAUNTLET_DASHBOARD_KEY: KEY } })).close();
  expect(hook.requests).toMatchObject([{ body: { text: expect.stringContaining('new failure') } }]);
});

it('gives an alert up after three days', async () => {
  const { after, store } = await webhookFor('Store', (_, response) => send(response, 404, ''));
  await after(reportWith({ a: 'F' }));
  vi.setSystemTime(Date.now() + 4 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  await after(reportWith({ a: 'P' }));
  expect(store.outbox.oldest(1).lines[0].text).toContain('recovered');
});

it('tells the state again if the last alert was given up', async () => {
  let status = 404;
  const { after, store } = await webhookFor('Store', (_, response) => send(response, status, ''));
  await after(reportWith({ a: 'F' }));
  vi.setSystemTime(Date.now() + 4 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  await after(reportWith({ a: 'F' }));
  expect(store.outbox.oldest(1)).toBeUndefined();
  status = 200;
  expect(await after(reportWith({ a: 'F' }))).toMatchObject([
    { body: { text: expect.stringContaining('still failing') } },
  ]);
});

it('links to the finding and the run, quotes no reply, and cannot mention anyone', async () => {
  const hostile = '`<!channel> <@U123> @everyone &lt;!here&gt;\n[a](b)';
  const { after } = await webhookFor(hostile.replace('\n', ' '));
  const [{ body }] = await after(
    reportOf([resultOf(hostile, { reply: 'said this', findings: [findingOf('HIGH', { proof: 'said this' })] })]),
  );
  expect(body).toEqual({
    text: expect.stringMatching(
      /^Gauntlet: `[\w ()]+` has a new failure[\w ,.]+\n• [\w :.]+`[\w ()]+`\n(https:\/\/gauntlet\.example\/runs\/1)\?probe=[\w%]+\n\1$/,
    ),
  });
  expect(body.text).not.toContain('said this');
});

it('tries again after a server error, and keeps a refused alert until it gets through, in its turn', async () => {
  const statuses = [403, 503, 200, 200];
  const { after, store } = await webhookFor('Store', (_, response) => send(response, statuses.shift(), ''));
  expect(await after(reportWith({ a: 'F' }))).toHaveLength(1);
  expect(store.agents.get(1).webhook_error).toBe('It answered HTTP 403.');
  const told = (await after(reportWith({ a: 'P' }))).map(({ body }) => /failure|recovered/.exec(body.text)[0]);
  expect(told).toEqual(['failure', 'failure', 'recovered']);
  expect(store.agents.get(1).webhook_error).toBeNull();
});

it("sends a login that is in the webhook's URL", async () => {
  const { after } = await webhookFor('Store', undefined, 'me:pw@');
  expect(await after(reportWith({ a: 'F' }))).toMatchObject([{ headers: { authorization: `Basic ${btoa('me:pw')}` } }]);
});
