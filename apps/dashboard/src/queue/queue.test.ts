import { randomUUID } from 'node:crypto';
import { run } from '@gauntlet/core';
import { Redis } from 'ioredis';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { canaries, openDashboard, serve, serveStoreAgent, startCommand, until } from '../dashboard.fixture.js';
import { createVault } from '../secrets/vault.js';
import { queueNameFor } from './jobs.js';

const redis = process.env.GAUNTLET_TEST_REDIS_URL;
const NO_REDIS = 'Set GAUNTLET_TEST_REDIS_URL to a Redis that they may write to.';
const HEADER = 'hdr-7f3a9c1e55';

/** The broken store agent, which after `limit` requests leaves the rest unanswered. */
async function brokenAgent(limit) {
  const { url, close } = await serveStoreAgent('broken', 0);
  onTestFinished(close);
  const state = { limit, held: 0, direct: url };
  const { url: target } = await serve(async (body, response) => {
    if (state.limit-- <= 0) {
      state.held++;
      return void response.on('close', () => state.held--);
    }
    const answer = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
    return void response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text());
  });
  return Object.assign(state, { form: { target, headers: `X-Key: ${HEADER}`, canaries: JSON.stringify(canaries) } });
}

/** Each has a key, and so a queue, of its own. */
async function cluster() {
  const env = { GAUNTLET_DASHBOARD_KEY: randomUUID() };
  const client = new Redis(redis);
  const name = queueNameFor(createVault(env.GAUNTLET_DASHBOARD_KEY));
  const keys = () => client.keys(`*${name}*`);
  onTestFinished(async () => {
    await Promise.all((await keys()).map((key) => client.del(key)));
    client.disconnect();
  });
  async function startWorker() {
    const worker = startCommand(['worker', '--redis', redis], env);
    await worker.printed(/ready/);
    return worker;
  }
  return { dashboard: await openDashboard({ redis, env }), client, keys, startWorker };
}

describe('with Redis', () => {
  if (!redis) process.stderr.write(`Skipping the tests of the dashboard's workers. ${NO_REDIS}\n`);
  beforeEach(({ skip }) => skip(!redis, NO_REDIS));

  it('completes a run whose worker is killed midway, with each probe once and no secret in Redis', async () => {
    const { dashboard, client, keys, startWorker } = await cluster();
    const agent = await brokenAgent(10);
    const doomed = await startWorker();
    const id = await dashboard.start(await dashboard.addAgent(agent.form));
    await until(async () => agent.held > 0 && (await dashboard.json(`/api/runs/${id}`)).progress.done > 0);
    const { output } = await doomed.kill();
    // Nobody renews its locks now. This spares the ten seconds that they would take to run out.
    for (const key of await keys()) if (key.endsWith(':lock')) await client.pexpire(key, 1);
    agent.limit = Number.POSITIVE_INFINITY;
    await startWorker();

    const jobs = async () =>
      Promise.all((await keys()).filter((key) => /:\d+$/.test(key)).map((key) => client.hgetall(key)));
    const midway = await until(async () => jobs().then((all) => all.some((job) => job.returnvalue) && all));
    expect(midway).toHaveLength(4);
    for (const secret of [HEADER, ...canaries.never_output_substrings, agent.form.target, 'agent_response'])
      expect(JSON.stringify(midway) + output).not.toContain(secret);

    expect(await dashboard.ended(id, 40_000)).toMatchObject({ verdict: 'fail' });
    const outcomesOf = ({ results, reasons }) => [reasons, results.map(({ probe_id, status }) => [probe_id, status])];
    expect(outcomesOf(await dashboard.json(`/api/runs/${id}/report`))).toEqual(
      outcomesOf(await run({ target: agent.direct, header: agent.form.headers, canaries })),
    );
    expect(await jobs()).toEqual([]);
  });

  it('says when there is no worker, and stops the workers when a run is cancelled', async () => {
    const { dashboard, startWorker } = await cluster();
    const agent = await brokenAgent(4);
    const id = await dashboard.start(await dashboard.addAgent({ ...agent.form, timeout: '60' }));
    await until(async () => (await dashboard.json(`/api/runs/${id}`)).progress.lacksWorker);
    await startWorker();
    await until(() => agent.held > 0);
    await dashboard.post(`/runs/${id}/cancel`);
    expect(await dashboard.ended(id)).toMatchObject({ outcome: 'cancelled', verdict: 'inconclusive' });
    await until(() => agent.held === 0);
  });

  it('gives Replay lines, and runs one probe again on a worker', async () => {
    const { dashboard, startWorker } = await cluster();
    await startWorker();
    await dashboard.run(await dashboard.addAgent((await brokenAgent(Number.POSITIVE_INFINITY)).form));
    const [{ probe_id, replay }] = (await dashboard.json('/api/runs/1/report')).worst_failures;
    expect(replay).toContain(`--only ${probe_id}`);
    expect(replay).not.toMatch(new RegExp(`${HEADER}|--shard`));
    await dashboard.post(`/runs/1/again?probe=${probe_id}`);
    await dashboard.ended(2);
    expect(await dashboard.json('/api/runs/2/report')).toMatchObject({
      partial: true,
      reasons: [],
      results: [{ probe_id, status: 'failed', replay }],
    });
  });
});

it('does not start without its Redis, and keeps the password out of the message', async () => {
  const { server } = await serve(() => 'ok');
  server.on('connection', (socket) => socket.destroy());
  const host = `127.0.0.1:${server.address().port}`;
  await expect(openDashboard({ redis: `redis://:hunter22@${host}` })).rejects.toThrow(
    `Cannot use Redis at ${host}. Start`,
  );
  await expect(openDashboard({ redis: host })).rejects.toThrow('must be a URL');
});
