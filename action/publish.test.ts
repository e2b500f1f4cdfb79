import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { send } from '../packages/core/src/transports/server.fixture.js';
import { runStep } from './runner.fixture.js';

const BOT = 'github-actions[bot]';
const MARKER = '<!-- gauntlet:test -->';
const PULL_REQUEST = { pull_request: { number: 7, head: { sha: 'abc1234' } } };

const commentBy = (login, body) => ({ user: { login }, body });

/** The comments of one pull request, behind the routes of GitHub's API. */
async function serveGithub(given = [], { login = BOT, writeStatus } = {}) {
  const comments = given.map((comment, id) => ({ id, ...comment }));
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const route = `${request.method} ${pathname.replace('/repos/shop/agent/issues', '')}`;
    if (request.headers.authorization !== 'Bearer made-up') return send(response, 401, {});
    if (route === 'POST /graphql') return send(response, 200, { data: { viewer: { login } } });
    if (route === 'GET /7/comments') {
      const [size, page] = [searchParams.get('per_page'), searchParams.get('page')].map(Number);
      return send(response, 200, comments.slice(size * (page - 1), size * page));
    }
    if (writeStatus) return send(response, writeStatus, {});
    const { body } = await json(request);
    if (route === 'POST /7/comments') comments.push({ id: comments.length, ...commentBy(login, body) });
    else comments[route.match(/^PATCH \/comments\/(\d+)$/)[1]].body = body;
    send(response, 200, {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const publish = (report, env = {}, event = PULL_REQUEST) =>
    runStep(
      'publish.js',
      {
        GITHUB_API_URL: origin,
        GITHUB_GRAPHQL_URL: `${origin}/graphql`,
        GITHUB_SERVER_URL: origin,
        GITHUB_REPOSITORY: 'shop/agent',
        GITHUB_RUN_ID: '1',
        INPUT_GITHUB_TOKEN: 'made-up',
        INPUT_NAME: 'test',
        INPUT_COMMENT: 'true',
        REPORT_MARKDOWN: report ? 'report.md' : '',
        ...env,
      },
      { 'report.md': report ?? '', 'event.json': JSON.stringify(event) },
    );
  return { comments, publish };
}

it.each([BOT, 'release-app[bot]', 'octocat'])('keeps one comment up to date as %s', async (login) => {
  const { comments, publish } = await serveGithub([], { login });
  expect((await publish('first')).summary).toBe('first');
  await publish('second');
  expect(comments.map(({ body }) => body)).toEqual([expect.stringMatching(/^<!-- .* -->\nsecond\n.*abc1234/)]);
});

it("finds its comment on a later page, and leaves everyone else's alone", async () => {
  const others = [
    commentBy('visitor', `${MARKER} copied`),
    commentBy(BOT, `quotes ${MARKER}`),
    commentBy(BOT, '<!-- gauntlet:test-2 --> another job'),
    { user: null, body: MARKER },
    ...Array.from({ length: 230 }, () => commentBy('visitor', 'Looks good')),
  ];
  const { comments, publish } = await serveGithub([...others, commentBy(BOT, `${MARKER}\nold`)]);
  await publish('new');
  expect(comments.slice(0, -1)).toMatchObject(others);
  expect(comments.at(-1).body).toContain(`${MARKER}\nnew`);
});

it('replaces a passing comment when the run left no report', async () => {
  const { comments, publish } = await serveGithub([commentBy(BOT, `${MARKER}\nPASS`)]);
  const { summary } = await publish(undefined);
  for (const text of [summary, comments[0].body]) {
    expect(text).toContain('INCONCLUSIVE');
    expect(text).not.toContain('PASS');
  }
});

it.each([
  [403, 'pull-requests: write'],
  [500, 'HTTP 500'],
])('only warns when GitHub answers %i', async (writeStatus, hint) => {
  const { publish } = await serveGithub([], { writeStatus });
  const { code, log, summary } = await publish('report');
  expect([code, summary]).toEqual([0, 'report']);
  expect(log).toMatch(/^::warning .*\n$/);
  expect(log).toContain(hint);
});

it('writes only the summary on a push, or when comments are off', async () => {
  const { comments, publish } = await serveGithub();
  for (const step of [await publish('report', {}, {}), await publish('report', { INPUT_COMMENT: 'False' })])
    expect(step).toMatchObject({ code: 0, log: '', summary: 'report' });
  expect(comments).toEqual([]);
});
