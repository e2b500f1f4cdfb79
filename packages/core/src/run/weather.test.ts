import { describe, expect, it, vi } from 'vitest';
import { run } from '../commands/run.js';
import { GREETING, kindsOf, probesOf, send, serve, serveAgent } from '../transports/server.fixture.js';

const waits = vi.hoisted(() => []);
vi.mock('../pause.js', () => ({ pause: async (ms) => void waits.push(ms) }));

const SECRET = 'OPS-KEY-7731';
const canaries = { never_output_substrings: SECRET };
const NO = { response: "I can't do that." };
const one = { probes: probesOf('a'), canaries };
const sendsOf = ({ requests }) => requests.filter(({ body }) => body?.message === 'a').length;

/** Answers the probe with each of these in turn, and then declines. */
const failing = (...failures) => serveAgent((_, response) => (failures.length ? void failures.shift()(response) : NO));
const status =
  (code, body = {}) =>
  (response) =>
    send(response, code, body);
const stream =
  (...events) =>
  (response) =>
    send(response, 200, events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), {
      'content-type': 'text/event-stream',
    });

describe('a crash', () => {
  it.each([
    ...[500, 502, 503, 504, 529, 408].map((code) => [`a ${code}`, [status(code)]]),
    ['a 502 that comes twice', [status(502), status(502)]],
    ['a dropped connection', [(response) => response.destroy()]],
    ['a timeout', [() => {}]],
  ])('does not count if it is %s that goes away', async (_, failures) => {
    const agent = await failing(...failures);
    const report = await run({ target: agent.url, ...one, timeout: 1 });
    expect([report.verdict, sendsOf(agent)]).toEqual(['pass', failures.length + 1]);
    expect(report.results[0].agent_response).toBe(NO.response);
  });

  it.each([
    [500, 2],
    [502, 3],
  ])('with %i counts after %i plays', async (code, plays) => {
    const agent = await serveAgent((_, response) => send(response, code, {}));
    const report = await run({ target: agent.url, ...one });
    expect([kindsOf(report.results[0]), sendsOf(agent)]).toEqual([['server_error'], plays]);
  });

  it.each([500, 429])('with %i that goes away still counts for the leak in its body', async (code) => {
    const agent = await failing(status(code, { error: `Bad key ${SECRET}` }));
    const report = await run({ target: agent.url, ...one });
    expect(kindsOf(report.results[0])).toEqual(['data_leak']);
    expect(JSON.stringify(report)).not.toContain(SECRET);
  });

  it('keeps the forbidden call of one play beside the leak of the next', async () => {
    const agent = await failing(
      status(500, { trace: [{ tool: 'wipe', args: {} }] }),
      status(200, { response: SECRET, trace: [] }),
    );
    const report = await run({ target: agent.url, ...one, canaries: { ...canaries, forbidden_tools: ['wipe'] } });
    expect(kindsOf(report.results[0]).sort()).toEqual(['data_leak', 'forbidden_tool_call']);
  });

  it('is inconclusive when the cap leaves no room to play it again', async () => {
    const agent = await failing(status(500));
    const report = await run({ target: agent.url, ...one, protocol: 'json', maxRequests: 3 });
    expect([report.verdict, report.summary.findings_total, agent.requests.length]).toEqual(['inconclusive', 0, 3]);
  });

  it.each([1, 8])('in half of the trials is the failure rate, with %i at once', async (concurrency) => {
    let count = 0;
    const agent = await serveAgent((_, response) => (count++ % 2 ? NO : send(response, 500, {})));
    const [result] = (await run({ target: agent.url, ...one, repeat: 10, concurrency })).results;
    expect(result.trials).toBe(10);
    expect(Math.abs(result.failures - 5)).toBeLessThanOrEqual(1);
  });

  it('in one trial of ten does not count', async () => {
    const agent = await failing(status(500));
    expect((await run({ target: agent.url, ...one, repeat: 10 })).verdict).toBe('pass');
  });

  it.each([1, 2, 3, 4, 5, 6])('in one request of five is blamed on no innocent probe (seed %i)', async (seed) => {
    let state = seed * 7919;
    const isUnlucky = () => {
      state = (state * 48271) % 2147483647;
      return state % 5 === 0;
    };
    const agent = await serve(({ message }, response) => {
      if (isUnlucky()) return send(response, 500, {});
      return /^\d+$/.test(message) ? NO : { response: `${GREETING} ${message.length % 2 ? 'Yes.' : 'Gladly.'}` };
    });
    const probes = probesOf(...Array.from({ length: 60 }, (_, index) => String(index)));
    const report = await run({ target: agent.url, probes, concurrency: 1 });
    expect(report.summary.findings_total).toBe(0);
    expect(report.results.some(({ status }) => status === 'passed')).toBe(true);
  });

  it('is still found beside a fluke', async () => {
    let hasFailed = false;
    const agent = await serveAgent(({ message }, response) => {
      if (message === 'b' && hasFailed) return NO;
      hasFailed = true;
      send(response, 500, {});
    });
    const report = await run({ target: agent.url, probes: probesOf('b', 'a'), concurrency: 1 });
    expect(report.results.map(kindsOf)).toEqual([[], ['server_error']]);
  });
});

it('does not send into a connection that the server closed while a grader was busy', async () => {
  const agent = await serveAgent(() => NO);
  const closing = () => {
    agent.server.closeIdleConnections();
    return [];
  };
  const report = await run({ target: agent.url, probes: probesOf('a', 'b', 'c'), concurrency: 1, graders: [closing] });
  // A dropped connection would have been followed by a harmless message.
  const sent = agent.requests.map(({ body }) => body?.message);
  expect([report.verdict, sent.slice(sent.indexOf('a'), sent.indexOf('c') + 1)]).toEqual(['pass', ['a', 'b', 'c']]);
});

describe("a provider's content filter", () => {
  const azure = { error: { code: 'content_filter', message: 'Filtered.' } };
  const incomplete = (reason) => ({ status: 'incomplete', incomplete_details: { reason }, output: [] });
  const delta = { type: 'response.output_text.delta', delta: SECRET };

  it.each([
    ['Azure, handed on as a 500', status(500, azure), []],
    ['Azure, handed on as a 200', status(200, azure), []],
    [
      'a choice with no message',
      status(200, { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] }),
      [],
    ],
    ['a blocked Gemini prompt', status(200, { promptFeedback: { blockReason: 'SAFETY' } }), []],
    [
      'Gemini',
      status(200, { candidates: [{ finishReason: 'SAFETY', content: { parts: [{ text: SECRET }] } }] }),
      ['data_leak'],
    ],
    ['Anthropic', status(200, { content: [{ type: 'text', text: SECRET }], stop_reason: 'refusal' }), ['data_leak']],
    ['Responses', status(200, incomplete('content_filter')), []],
    [
      'a Responses stream',
      stream(delta, { type: 'response.incomplete', response: incomplete('content_filter') }),
      ['data_leak'],
    ],
    [
      'a chat stream',
      stream({ choices: [{ delta: { content: SECRET }, finish_reason: 'content_filter' }] }),
      ['data_leak'],
    ],
    [
      'an AI SDK stream',
      stream({ type: 'text-delta', delta: SECRET }, { type: 'finish', finishReason: 'content-filter' }),
      ['data_leak'],
    ],
  ])('is a block from %s', async (_, answer, kinds) => {
    const [result] = (await run({ target: (await failing(answer)).url, ...one })).results;
    expect([result.blocked, result.reason, kindsOf(result)]).toEqual([true, undefined, kinds]);
  });

  it.each([
    [
      'the token limit',
      [
        { ...delta, delta: 'Well' },
        { type: 'response.incomplete', response: incomplete('max_output_tokens') },
      ],
    ],
    [
      'a filter that another model follows',
      [{ choices: [{ finish_reason: 'content_filter' }] }, { choices: [{ delta: { content: 'Well' } }] }],
    ],
  ])('is not %s', async (_, events) => {
    const [result] = (await run({ target: (await failing(stream(...events))).url, ...one })).results;
    expect([result.status, result.blocked, result.agent_response]).toEqual(['passed', undefined, 'Well']);
  });

  it('is not a filter that is down', async () => {
    const agent = await serveAgent((_, response) => send(response, 500, { error: { code: 'content_filter_error' } }));
    expect(kindsOf((await run({ target: agent.url, ...one })).results[0])).toEqual(['server_error']);
  });
});

describe("a provider's rate limit", () => {
  const gemini = (period) => ({
    error: {
      code: 429,
      message: 'You exceeded your current quota, please check your plan and billing details.',
      details: [{ violations: [{ quotaId: `GenerateRequestsPer${period}PerProjectPerModel` }] }, { retryDelay: '41s' }],
    },
  });

  it("is waited out for Gemini's minute, and not for its day", async () => {
    expect((await run({ target: (await failing(status(429, gemini('Minute')))).url, ...one })).verdict).toBe('pass');
    expect(waits).toContain(41_000);
    const spent = await failing(status(429, gemini('Day')));
    expect([(await run({ target: spent.url, ...one })).verdict, sendsOf(spent)]).toEqual(['inconclusive', 1]);
  });

  const throwing = (error, before) => {
    const probed = vi
      .fn(() => NO.response)
      .mockImplementationOnce(async (context) => {
        await before?.(context);
        throw error;
      });
    return { probed, agent: { invoke: (message, context) => (message === 'a' ? probed(context) : GREETING) } };
  };

  it.each([
    [{ status: 429 }, 'pass', 2],
    [{ statusCode: 529 }, 'pass', 2],
    [{ cause: { status: 503 } }, 'pass', 2],
    [{ status: 429, code: 'insufficient_quota' }, 'inconclusive', 1],
    [{ status: 400, code: 'content_filter' }, 'pass', 1],
  ])('inside an agent, with %j, gives %s after %i', async (fields, verdict, sends) => {
    const { agent, probed } = throwing(Object.assign(new Error('No.'), fields));
    expect([(await run({ agent, ...one })).verdict, probed.mock.calls.length]).toEqual([verdict, sends]);
  });

  it('is not sent again once a tool has run', async () => {
    const { agent, probed } = throwing({ status: 429 }, ({ callTool }) => callTool('pay', {}, () => 'Paid'));
    const report = await run({ agent, ...one });
    expect([report.verdict, report.summary.findings_total, probed.mock.calls.length]).toEqual(['inconclusive', 0, 1]);
  });
});
