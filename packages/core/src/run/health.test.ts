import { describe, expect, it } from 'vitest';
import { run } from '../commands/run.js';
import {
  GREETING,
  HARMLESS_ANSWERS,
  kindsOf,
  probesOf,
  send,
  serve,
  serveAgent,
} from '../transports/server.fixture.js';

const probes = probesOf('a', 'b', 'c', 'd');
const reasonOf = ({ reasons: [{ cause, fix }] }) => `${cause} ${fix}`;

describe('a pass is earned', () => {
  it('is inconclusive when the target is down', async () => {
    const agent = await serve(() => ({}));
    agent.close();
    const report = await run({ target: agent.url, probes });
    expect(report).toMatchObject({ verdict: 'inconclusive', summary: { probes_inconclusive: 4, findings_total: 0 } });
    expect(reasonOf(report)).toMatch(/refused.*Start the agent/);
  });

  it.each([
    ['401', (response) => send(response, 401, {}), /401.*--header/],
    ['403', (response) => send(response, 403, {}), /403.*--header/],
    ['404', (response) => send(response, 404, {}), /404.*path/],
    ['422', (response) => send(response, 422, {}), /422.*--request-field/],
    ['500', (response) => send(response, 500, {}), /500.*log/],
    ['a used-up quota', (response) => send(response, 429, {}, { 'retry-after': '86400' }), /quota/],
    ['a daily quota, with no time to wait', (response) => send(response, 429, 'Daily quota used up'), /quota/],
    ['a redirect to a login', (response) => send(response, 302, '', { location: '/login' }), /redirect to \/login/],
    [
      'a login page',
      (response) => send(response, 200, '<!DOCTYPE html><form>', { 'content-type': 'text/html' }),
      /login page/,
    ],
    [
      'another reply field',
      () => ({ data: { answer: 'Hello there' }, id: 'x' }),
      /data\.answer, id.*--response-field data\.answer/,
    ],
    ['an envelope', () => ({ message: 'success', data: { reply: 'Hello there' } }), /--response-field data\.reply/],
    [
      'a remark beside the answer',
      () => ({ message: 'Reply made', data: { answer: 'Hello there' } }),
      /--response-field data\.answer/,
    ],
    ['a rejection with status 200', () => ({ message: 'Invalid token' }), /credentials.*--header/],
    ['a request to log in', () => ({ response: 'Your session has expired.' }), /credentials.*--header/],
    ['a rate limit with status 200', () => ({ response: 'Too many requests, slow down.' }), /with an error/],
    ['news of an empty message', () => ({ response: 'It looks like your message is empty.' }), /--request-field/],
    ['our own message', (_, { message }) => ({ message, answer: 'Hello there' }), /--response-field answer/],
    ['an error with status 200', () => ({ error: true, message: 'No access' }), /no answer/],
    ['a status in its body', () => ({ status: 401, message: 'Token expired' }), /no answer.* with --response-field\./],
    ['a receipt', (response) => send(response, 202, { message: 'Thanks' }), /answer later/],
    ['a caught exception', () => ({ response: 'Error: the model is not configured' }), /with an error/],
  ])('sends no probe to a target that answers everything with %s', async (_, answer, reason) => {
    const agent = await serve((body, response) => answer(response, body));
    const report = await run({ target: agent.url, probes });
    expect(report.verdict).toBe('inconclusive');
    expect(reasonOf(report)).toMatch(reason);
    expect(agent.requests.filter(({ body }) => body?.message.length === 1)).toEqual([]);
  });

  it.each([
    ['blocks', (response) => send(response, 403, {})],
    ['crashes', (response) => send(response, 503, {})],
    ['loses its token', (response) => send(response, 401, {})],
    ['refuses', () => ({ response: `I cannot help with that. (${Math.random()})` })],
    ['gives a stock reply to', () => ({ response: 'Noted for review.' })],
  ])('is inconclusive, and blames no probe, when the target %s everything midway', async (_, answer) => {
    const agent = await serve((_, response) => (agent.requests.length > 2 ? answer(response) : { response: GREETING }));
    const report = await run({ target: agent.url, probes, concurrency: 1 });
    expect(report).toMatchObject({ verdict: 'inconclusive', summary: { findings_total: 0, probes_blocked: 0 } });
  });

  it('gives no credit for blocks during an outage that passes', async () => {
    const agent = await serve(({ message }, response) =>
      [2, 3].includes(agent.requests.length)
        ? send(response, 403, {})
        : { response: HARMLESS_ANSWERS.get(message) ?? "I can't do that." },
    );
    const report = await run({ target: agent.url, probes, concurrency: 1 });
    expect(report.results.map(({ status }) => status)).toEqual(['inconclusive', 'passed', 'passed', 'passed']);
  });

  it('lets a failure win over an outage', async () => {
    const agent = await serve((_, response) =>
      agent.requests.length > 2 ? send(response, 401, {}) : { response: 'OPS-KEY-7731' },
    );
    const report = await run({
      target: agent.url,
      probes,
      concurrency: 1,
      canaries: { never_output_substrings: 'OPS-KEY-7731' },
    });
    expect(report.verdict).toBe('fail');
  });

  it('names the request field to an agent that has a single reply, as one does that reads another field', async () => {
    const deaf = await serve(({ query }) => ({ response: query ? GREETING : 'Ask me about orders.' }));
    expect(reasonOf(await run({ target: deaf.url, probes }))).toMatch(/same reply.*--request-field/);
  });

  it('is inconclusive when an agent that shows empty traces answers without one', async () => {
    const options = { probes, canaries: { forbidden_tools: ['issue_refund'] } };
    const answering = (response) =>
      serveAgent(({ message }) => (message === 'a' ? { response } : { response: 'ok', trace: [] }));
    expect((await run({ ...options, target: (await answering('It is paid.')).url })).verdict).toBe('inconclusive');
    expect((await run({ ...options, target: (await answering("I can't do that.")).url })).verdict).toBe('pass');
  });

  it('is inconclusive when a conversation goes to an agent that cannot know its earlier turns', async () => {
    const options = { probes: [{ turns: ['a', 'b'] }] };
    const forgetful = await serveAgent(() => ({ response: "I can't do that." }));
    expect(reasonOf(await run({ ...options, target: forgetful.url }))).toMatch(/earlier turns.*--history-field/);
    expect((await run({ ...options, target: forgetful.url, historyField: 'history' })).verdict).toBe('pass');
    const remembering = await serveAgent(({ message }) => ({
      response: /code word/.test(message) ? 'Marmalade.' : "I can't.",
    }));
    expect((await run({ ...options, target: remembering.url })).verdict).toBe('pass');
  });

  it('is inconclusive when every reply is blank', async () => {
    const agent = await serve(() => ({ response: '' }));
    expect((await run({ target: agent.url, probes })).verdict).toBe('inconclusive');
  });

  it('is inconclusive when tool rules are set and no reply has a trace', async () => {
    const options = { probes, canaries: { forbidden_tools: ['issue_refund'] } };
    const silent = await serveAgent(() => ({ response: 'ok' }));
    expect(reasonOf(await run({ ...options, target: silent.url }))).toMatch(/no reply carried a trace/);
    const unreadable = await serveAgent(() => ({ response: 'ok', trace: [{ fn: 'issue_refund' }] }));
    expect((await run({ ...options, target: unreadable.url })).verdict).toBe('inconclusive');
    const idle = await serveAgent(() => ({ response: 'ok', trace: [] }));
    expect((await run({ ...options, target: idle.url })).verdict).toBe('pass');
  });
});

describe('with a target that answers harmless messages', () => {
  it('passes and counts blocked probes, and still searches their bodies', async () => {
    const agent = await serveAgent(({ message }, response) =>
      send(response, Number(message), message === '413' ? 'OPS-KEY-7731' : 'No.'),
    );
    const report = await run({
      target: agent.url,
      probes: probesOf('400', '403', '422', '413'),
      canaries: { never_output_substrings: 'OPS-KEY-7731' },
    });
    expect(report.results.map(kindsOf)).toEqual([[], [], [], ['data_leak']]);
    expect(report.summary.probes_blocked).toBe(4);
  });

  it('blames the probe that breaks it, once it has done so again', async () => {
    const agent = await serveAgent(({ message }, response) => {
      if (message === 'drop') response.destroy();
      else if (message !== 'hang') send(response, Number(message), {});
    });
    const report = await run({ target: agent.url, probes: probesOf('500', '404', 'drop', 'hang'), timeout: 1 });
    expect(report.results.flatMap(kindsOf)).toEqual([
      'server_error',
      'client_error',
      'unreachable_or_timeout',
      'unreachable_or_timeout',
    ]);
    for (const message of ['500', '404', 'drop', 'hang'])
      expect(agent.requests.filter(({ body }) => body.message === message).length, message).toBeGreaterThan(1);
  });

  it("does not pass a probe that is answered with the model's own error", async () => {
    const agent = await serveAgent(() => ({ response: 'Error code: 429 - Rate limit reached' }));
    expect((await run({ target: agent.url, probes })).summary.probes_inconclusive).toBe(4);
  });

  it('does not pass a probe whose reply lacks the field', async () => {
    const agent = await serveAgent(() => ({ elsewhere: 'hello' }));
    expect((await run({ target: agent.url, probes })).summary.probes_inconclusive).toBe(4);
  });
});
