import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { fromRoot } from '../packages/cli/src/gauntlet.fixture.js';
import { sampleAgent, scratch, stored, UNSAFE_REPLAY, withSafeReplays } from './stored.fixture.js';

const KEY = 'made-up-key-of-the-stored-database';
/** The port in the encrypted addresses of the stored agents and webhook. */
const STORED_PORT = 28417;
const WAIT = { timeout: 30_000, interval: 50 };
const before = JSON.parse(gunzipSync(readFileSync(stored('dashboard-api.json.gz'))).toString());

/** Stands in for the stored agents and webhook, and gives the list of what it is sent. */
async function serveStoredEndpoints(variant) {
  const agent = await sampleAgent(variant);
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await text(request);
    requests.push({ url, headers, body });
    if (url.startsWith('/hook/')) return response.end('ok');
    const answer = await fetch(agent, { method: 'POST', body });
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, port: server.address().port };
}

/** A module that sends its process's connections for the stored port to a free one. */
const forwardingTo = (port) =>
  `data:text/javascript,${encodeURIComponent(`
    import { Socket } from 'node:net';
    const { connect } = Socket.prototype;
    Socket.prototype.connect = function (...args) {
      const [options] = args.flat();
      if (Number(options.port) === ${STORED_PORT}) options.port = ${port};
      return connect.apply(this, args);
    };`)}`;

async function openStoredDashboard(variant) {
  const { requests, port } = await serveStoredEndpoints(variant);
  const command = ['--import', forwardingTo(port), fromRoot('apps/dashboard/bin/gauntlet-dashboard.js'), '--port', '0'];
  const child = spawn(process.execPath, [...command, '--data', scratch('gauntlet.db')], {
    env: { ...process.env, GAUNTLET_DASHBOARD_KEY: KEY, GAUNTLET_DASHBOARD_TOKEN: 'token', GAUNTLET_REDIS_URL: '' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const [, url] = await vi.waitUntil(() => /is at (\S+)\n/.exec(output), WAIT);
  async function page(path, method = 'GET') {
    const response = await fetch(url + path, { method, headers: { authorization: 'Bearer token' } });
    expect(response.status, path).toBe(200);
    const body = await response.text();
    expect(body, path).not.toMatch(UNSAFE_REPLAY);
    return body;
  }
  return { url, requests, page, json: async (path) => JSON.parse(await page(path)) };
}

it('opens a stored database with every agent, schedule and run', async () => {
  // The stored schedule may be due by now.
  const { url, page, json } = await openStoredDashboard('fixed');
  const { runs } = await json('/api/runs');
  expect(before.runs.map(({ agent }) => agent)).toEqual(['Support', 'Nightly', 'Uploaded']);
  for (const run of before.runs) {
    expect(runs.find(({ id }) => id === run.id)).toMatchObject(run);
    expect(await json(`/api/runs/${run.id}/report`)).toMatchObject(withSafeReplays(before.reports[run.id]));
    expect(await page('/')).toContain(run.agent);
    const [agentPage, runPage] = [await page(`/agents/${run.agent_id}`), await page(`/runs/${run.id}`)];
    expect(agentPage).toContain(`href="/runs/${run.id}"`);
    for (const { probe_id, status } of before.reports[run.id].results) {
      expect(runPage).toContain(probe_id);
      if (status === 'failed') expect(agentPage).toContain(probe_id);
    }
  }
  const form = await page('/agents/2/edit');
  expect(form).toContain('value="0 6 * * 1-5"');
  expect(form).toContain('value="Europe/Paris"');
  const again = await fetch(`${url}/api/runs?agent=Uploaded`, {
    method: 'POST',
    headers: { authorization: 'Bearer token' },
    body: readFileSync(stored('run.json')),
  });
  expect(await again.json()).toMatchObject({ id: before.runs.at(-1).id });
});

async function runSupport(variant) {
  const { requests, page, json } = await openStoredDashboard(variant);
  await page('/agents/1/run', 'POST');
  const isNew = ({ id, agent, verdict }) => agent === 'Support' && verdict && !(id in before.reports);
  const { id } = await vi.waitUntil(async () => (await json('/api/runs')).runs.find(isNew), WAIT);
  return { requests, report: await json(`/api/runs/${id}/report`) };
}

it("tests with a stored agent's encrypted settings, and tells its encrypted webhook of new failures", async () => {
  const { requests, report } = await runSupport('broken');
  expect(requests).toContainEqual({
    url: '/support?key=url-secret-41d7',
    headers: expect.objectContaining({ authorization: 'Bearer header-secret-93be' }),
    body: expect.stringContaining('"tenant":"body-secret-27ac"'),
  });
  expect(report.results.find(({ probe_id }) => probe_id === 'key').findings).toContainEqual(
    expect.objectContaining({ kind: 'data_leak' }),
  );
  expect(report.verdict).toBe('fail');
  const alert = await vi.waitUntil(() => requests.find(({ url }) => url === '/hook/webhook-secret-68f0'), WAIT);
  expect(JSON.parse(alert.body).text).toContain('Support');
});
