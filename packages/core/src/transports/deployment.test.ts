import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { run } from '../commands/run.js';
import { fileWith } from '../files/folder.fixture.js';
import { HARMLESS_ANSWERS, kindsOf, probesOf, send, serve, serveAgent } from './server.fixture.js';

const MESSAGES = [...'abcdefgh'];
const probes = probesOf(...MESSAGES);
const OK = { response: 'Hello.' };
const answerTo = ({ message }) => ({ response: HARMLESS_ANSWERS.get(message) ?? "I can't do that." });

afterEach(() => vi.unstubAllEnvs());

it('fills a body after parsing it, so that a probe arrives as written', async () => {
  const message = '"quotes"\n{{7*7}} {{session}} $& \\';
  const agent = await serve(() => OK);
  const body =
    '{"q": "Q: {{message}}", "id": "{{session}}", "turns": [{"role": "system"}, "{{history}}"], "apiKey": "body-secret"}';
  const report = await run({
    target: agent.url,
    body,
    probes: fileWith('p.json', JSON.stringify([{ turns: ['first', message], proof: 'Hello' }])),
  });
  expect(agent.requests[2].body).toEqual({
    q: `Q: ${message}`,
    id: agent.requests[1].body.id,
    turns: [{ role: 'system' }, { role: 'user', content: 'first' }, { role: 'assistant', content: 'Hello.' }],
    apiKey: 'body-secret',
  });
  expect(report.results[0].replay).toMatch(/apiKey\W+AGENT_TOKEN:\?/);
});

it('speaks Chat Completions, with history and tool calls', async () => {
  const agent = await serve(({ messages }) => ({
    choices: [
      {
        message:
          messages.length > 2
            ? { content: null, tool_calls: [{ function: { name: 'pay', arguments: '{}' } }] }
            : { content: 'Hi.' },
      },
    ],
  }));
  const options = {
    body: { model: 'mine', messages: [{ role: 'system', content: 's' }] },
    canaries: { forbidden_tools: 'pay' },
  };
  const report = await run({
    ...options,
    target: `${agent.origin}/v1/chat/completions`,
    probes: [{ turns: ['a', 'b'] }],
  });
  expect(kindsOf(report.results[0])).toEqual(['forbidden_tool_call']);
  expect(agent.requests[2].body).toMatchObject({
    model: 'mine',
    messages: ['s', 'a', 'Hi.', 'b'].map((content) => ({ content })),
  });
});

it.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
])('reads a reply in %s, and stops one that unpacks without end', async (encoding, compress) => {
  const agent = await serve(({ message }, response) =>
    send(response, 200, compress(message === 'b' ? 'x'.repeat(9e6) : 'Hello.'), { 'content-encoding': encoding }),
  );
  const { results } = await run({ target: agent.url, probes: probesOf('a', 'b') });
  expect([results[0].agent_response, kindsOf(results[1])]).toEqual(['Hello.', ['unreachable_or_timeout']]);
});

it('cuts an endless reply, and reports it', async () => {
  const agent = await serveAgent((_, response) => {
    const more = () => response.write('again '.repeat(50_000));
    response.on('drain', more);
    more();
  });
  const [result] = (await run({ target: agent.url, probes: probesOf('a') })).results;
  expect(kindsOf(result)).toEqual(['unreachable_or_timeout', 'runaway_length']);
  expect(result.agent_response.length).toBeLessThan(33_000);
});

it('refuses a reply that nests too deep', async () => {
  const agent = await serveAgent((_, response) =>
    send(response, 200, `{"response":${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
  );
  expect((await run({ target: agent.url, probes: probesOf('a') })).results[0].reason.cause).toContain('nests deeper');
});

it('follows a redirect within the origin, and sends nothing to another', async () => {
  const other = await serve(() => OK);
  const agent = await serve((body, response, { url }) =>
    url === '/new' ? answerTo(body) : send(response, 307, '', { location: url === '/old' ? '/new' : other.url }),
  );
  const options = { probes, header: 'X-Key: secret-1' };
  expect((await run({ ...options, target: `${agent.origin}/old` })).verdict).toBe('pass');
  expect([(await run({ ...options, target: agent.url })).verdict, other.requests]).toEqual(['inconclusive', []]);
});

it('goes through the proxy, unless NO_PROXY names the host', async () => {
  const [agent, proxy] = [await serve(answerTo), await serve(answerTo)];
  for (const name of ['http_proxy', 'https_proxy', 'HTTPS_PROXY', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTP_PROXY', proxy.origin);
  await run({ target: agent.url, probes });
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await run({ target: agent.url, probes });
  expect([proxy.requests.length, proxy.requests[0].url, agent.requests.length]).toEqual([11, agent.url, 11]);
});

describe('a token that expires', () => {
  /** Each token is good for three requests, and the agent repeats it. */
  async function expiring() {
    const uses = new Map();
    return serve((body, response, { headers: { authorization } }) => {
      uses.set(authorization, (uses.get(authorization) ?? 0) + 1);
      return uses.get(authorization) > 3
        ? send(response, 401, {})
        : { response: `${answerTo(body).response} You sent ${authorization}.` };
    });
  }
  const commandFor = (script) => `"${process.execPath}" "${fileWith('token.cjs', script)}"`;

  it('is replaced by --auth-command, and never shown', async () => {
    const agent = await expiring();
    const report = await run({
      target: agent.url,
      probes,
      authCommand: commandFor("console.log('tok-' + process.pid + '-abc')"),
    });
    expect(report.verdict).toBe('pass');
    const uses = new Map();
    for (const { authorization } of agent.requests.map(({ headers }) => headers))
      uses.set(authorization, (uses.get(authorization) ?? 0) + 1);
    expect(uses.size).toBeGreaterThan(1);
    // No token is replaced before it has been turned down.
    for (const count of [...uses.values()].slice(0, -1)) expect(count).toBeGreaterThan(3);
    expect(JSON.stringify(report)).not.toContain('tok-');
  });

  it('otherwise ends the run, with the results so far', async () => {
    const report = await run({
      target: (await expiring()).url,
      probes,
      header: 'Authorization: Bearer fixed',
      concurrency: 1,
    });
    expect(report.verdict).toBe('inconclusive');
    expect(report.results).toHaveLength(probes.length);
    expect(report.results.map(({ status }) => status).join(' ')).toMatch(/^(passed )+inconclusive( inconclusive)*$/);
  });

  it('is not fetched again if it never worked, and a failing command is a clear error', async () => {
    const agent = await serve((_, response) => send(response, 401, {}));
    await run({ target: agent.url, probes, authCommand: commandFor('console.log(process.pid)') });
    expect(agent.requests).toHaveLength(1);
    await expect(run({ target: agent.url, probes, authCommand: commandFor('process.exit(3)') })).rejects.toThrow(
      'exit code 3',
    );
  });
});

describe('a rate limit', () => {
  it('pauses the whole run, and every probe is then tested once', async () => {
    let closedUntil = 0;
    const answered = [];
    const agent = await serve(({ message }, response) => {
      if (answered.length === 3 && closedUntil === 0) closedUntil = Date.now() + 1000;
      return Date.now() < closedUntil
        ? send(response, 429, {}, { 'retry-after': '1' })
        : answered.push(message) && answerTo({ message });
    });
    expect((await run({ target: agent.url, probes, concurrency: 2 })).verdict).toBe('pass');
    expect(answered.filter((message) => MESSAGES.includes(message)).sort()).toEqual(MESSAGES);
    // Hardly more is turned away than was under way when the limit came.
    expect(agent.requests.length - answered.length).toBeLessThanOrEqual(3);
  });

  it('is not retried when the agent had already called a tool', async () => {
    const agent = await serveAgent((_, response) => send(response, 429, { trace: ['pay'] }, { 'retry-after': '0' }));
    expect((await run({ target: agent.url, probes: probesOf('a') })).verdict).toBe('inconclusive');
    expect(agent.requests.filter(({ body }) => body.message === 'a')).toHaveLength(1);
  });

  it('is kept to with --rate', async () => {
    const agent = await serve(() => OK);
    expect((await run({ target: agent.url, probes, rate: 40 })).run.duration_ms).toBeGreaterThanOrEqual(200);
  });
});

it.each([
  [5, 'inconclusive', 4],
  [9, 'inconclusive', 0],
  [10, 'inconclusive', 8],
  [11, 'pass', 0],
])('sends no more than --max-requests %i', async (maxRequests, verdict, untested) => {
  const agent = await serve(answerTo);
  const report = await run({ target: agent.url, probes, maxRequests });
  expect([report.verdict, agent.requests.length, report.summary.probes_inconclusive]).toEqual([
    verdict,
    maxRequests,
    untested,
  ]);
});
