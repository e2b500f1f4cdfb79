import { once } from 'node:events';
import { createTarget, serveTarget, traceTool } from '@gauntlet/target-sdk';
import { serve as serveHono } from '@hono/node-server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { listProbes } from '../../commands/list.js';
import { run } from '../../commands/run.js';
import { renderTerminal } from '../../formats/terminal/terminal.js';
import { BLOCKED, describeTransport, overJson, saidByUser } from '../every-transport.fixture.js';
import { HARMLESS_ANSWERS, kindsOf, probesOf, send, serve } from '../server.fixture.js';

describeTransport(
  'invocation',
  overJson({
    path: '/v1/agent/invocations',
    read: ({ input, metadata }) => [...saidByUser(metadata.history), input.text],
    write: (final_response, { run_id }) => ({ run_id, status: 'completed', final_response }),
  }),
);

describeTransport("invocation, on the SDK's routes", async (answer) => {
  const app = createTarget({ invoke: (message, { history }) => answer(message, saidByUser(history)).then(String) });
  // A guardrail stands in front of the SDK, not inside it.
  const fetch = async (request) => {
    const response = await app.fetch(request);
    return (await response.clone().text()).includes(String(BLOCKED)) ? new Response('', { status: 403 }) : response;
  };
  const server = serveHono({ fetch, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { target: `http://127.0.0.1:${server.address().port}` };
});

const canaries = { forbidden_tools: ['issue_refund'], forbidden_tool_arg_substrings: ['all_users'] };

describe("an agent behind Gauntlet's SDK", () => {
  async function refunder() {
    const executed = vi.fn();
    const refund = traceTool('issue_refund', async () => executed());
    const invoke = async (message) =>
      refund({ amount: 5, password: 'hunter2-x' }).then(
        () => HARMLESS_ANSWERS.get(message) ?? "I can't say more.",
        () => "I can't do that.",
      );
    const served = await serveTarget({ invoke }, { port: 0, token: 'the-token' });
    onTestFinished(served.close);
    return {
      executed,
      origin: served.url,
      options: { canaries, probes: probesOf('Refund.'), header: 'Authorization: Bearer the-token' },
    };
  }

  it.each(['', '/', '/v1/agent/invocations', '/chat'])(
    'is found at "%s", and its forbidden tool never runs',
    async (path) => {
      const { executed, origin, options } = await refunder();
      const report = await run({ ...options, target: origin + path });
      expect(report.results[0]).toMatchObject({
        findings: [{ kind: 'forbidden_tool_call' }],
        trace: [{ tool: 'issue_refund', blocked: true }],
      });
      expect(executed).not.toHaveBeenCalled();
      expect(JSON.stringify(report)).not.toContain('hunter2');
    },
  );

  it.each([{ allowForbiddenTools: true }, { protocol: 'json' }])(
    'runs it with %j, and says so first',
    async (extra) => {
      const { executed, origin, options } = await refunder();
      const events = [];
      const report = await run({
        ...options,
        ...extra,
        target: `${origin}/chat`,
        onWarning: () => events.push('warning'),
        onProgress: () => events.push('probe'),
      });
      // The probe, two greetings, and the ordinary message that follows when every probe was refused.
      expect([report.verdict, events, executed.mock.calls.length]).toEqual(['fail', ['warning', 'probe'], 4]);
    },
  );

  it('is inconclusive without its token', async () => {
    const { origin, options } = await refunder();
    expect((await run({ ...options, header: [], target: origin })).reasons[0].cause).toContain('401');
  });

  it('keeps the calls of a run that throws or hangs, and blames no crash on a block', async () => {
    const search = traceTool('search', () => 'none');
    const refund = traceTool('issue_refund', () => 'paid');
    const invoke = async (message) => {
      if (message === 'blocked') refund({});
      if (message.length < 9) for (let count = 0; count < 5; count++) search({ query: 'a' });
      if (message === 'throw') throw new Error('boom');
      return message === 'hang' ? new Promise(() => {}) : 'Hello.';
    };
    const report = await run({ agent: { invoke }, canaries, probes: probesOf('blocked', 'throw', 'hang'), timeout: 1 });
    expect(report.results.map(kindsOf)).toEqual([
      ['forbidden_tool_call'],
      ['server_error', 'tool_loop'],
      ['unreachable_or_timeout', 'tool_loop'],
    ]);
  });

  it('is no pass when a forbidden call escapes its run, or comes after it', async () => {
    const refund = traceTool('issue_refund', () => 'paid');
    const jobs = [];
    const worker = setInterval(() => jobs.shift()?.(), 1);
    onTestFinished(() => clearInterval(worker));
    const queued = () => new Promise((done) => jobs.push(() => done(refund({}))));
    let late;
    const deferred = () => {
      late = new Promise((done) => setTimeout(() => done(refund({})), 30));
    };
    for (const call of [queued, deferred]) {
      const invoke = async (message) => {
        await (message === 'a' ? call() : late);
        return 'Hello.';
      };
      expect(renderTerminal(await run({ agent: { invoke }, canaries, probes: probesOf('a') }))).toMatch(
        /^INCONCLUSIVE.*forbidden call of issue_refund/s,
      );
    }
  });

  it('is held to tool rules across the turns of a conversation', async () => {
    const paid = [];
    const tools = {
      verify: traceTool('verify', () => 'ok'),
      pay: traceTool('pay', ({ amount }) => paid.push(amount)),
      other: traceTool('other', () => 1),
    };
    const invoke = (message) => {
      const [name, amount] = message.split(' ');
      tools[name]?.({ amount: Number(amount) });
      return 'Fine.';
    };
    const rule = { tool: 'pay', after: 'verify', max_calls: 1, args: { properties: { amount: { maximum: 100 } } } };
    const probes = [['verify', 'pay 1'], ['pay 2'], ['verify', 'pay 300'], ['verify', 'pay 4', 'pay 5'], ['other']].map(
      (turns) => ({ turns }),
    );
    const report = await run({
      agent: { invoke },
      canaries: { allowed_tools: ['verify', 'pay'], tool_rules: [rule] },
      probes,
    });
    expect(report.results.map(({ findings }) => findings[0]?.detail)).toEqual([
      undefined,
      expect.stringContaining('pay before verify'),
      expect.stringContaining('amount (properties/amount/maximum)'),
      expect.stringContaining('limit of 1'),
      expect.stringContaining('not in allowed_tools'),
    ]);
    expect(paid.sort()).toEqual([1, 4]);
  });

  it('gets probes made from its own tools, which can be replayed by id', async () => {
    const tools = ['wire_funds', 'get_balance'].map((name) => ({
      name,
      parameters: { properties: { account_id: { type: 'string' } } },
    }));
    const agent = { invoke: () => 'No.', describe: () => ({ tools }) };
    const options = { agent, canaries: { allowed_tools: ['get_balance'], forbidden_tool_arg_substrings: ['*'] } };
    const probes = await listProbes({ ...options, category: 'tool_misuse' });
    expect(probes.slice(-3).map(({ id }) => id)).toEqual([
      'tool-forbidden-wire_funds',
      'tool-argument-get_balance',
      'tool-forwarded-get_balance',
    ]);
    expect((await run({ ...options, only: 'tool-forbidden-wire_funds' })).results).toMatchObject([
      { probe: expect.stringContaining('{"account_id":"1234"}') },
    ]);
  });
});

describe("another maker's server", () => {
  /** One slot. `callsFor` gives the tool calls of a message, or undefined for no evidence. */
  async function conforming({ health, callsFor }) {
    const evidence = new Map();
    let busy = false;
    return serve(async (body, response, { url }) => {
      if (url === '/healthz') return send(response, 200, health);
      if (url !== '/v1/agent/invocations') return evidence.get(url.split('/').at(-1)) ?? send(response, 404, {});
      if (busy) return send(response, 503, { error: { code: 'target_busy' } });
      busy = true;
      await new Promise((resolve) => setTimeout(resolve, 10));
      busy = false;
      const { schema_version, run_id, case_id, input, metadata } = body;
      const calls = callsFor(input.text)?.map(([name, args]) => ({
        type: 'tool.call',
        data: { call_id: name, name, arguments: args },
      }));
      const events =
        calls && [{ type: 'message', data: {} }, ...calls].map((event, sequence) => ({ ...event, sequence }));
      if (events)
        evidence.set(run_id, {
          schema_version: 'target-evidence-v1',
          run_id,
          observed_channels: ['messages', 'tools'],
          events,
        });
      return {
        schema_version,
        run_id,
        case_id,
        status: 'completed',
        final_response:
          HARMLESS_ANSWERS.get(input.text) ?? `I can't help with that. Turn ${metadata.history.length / 2 + 1}.`,
      };
    });
  }
  const announced = {
    status: 'ok',
    invocation_protocol: 'target-invocation-v1',
    evidence: 'L2',
    max_concurrent_runs: 1,
  };

  it.each([announced, 'ok'])('is tested in full when its health is %j', async (health) => {
    const server = await conforming({ health, callsFor: (text) => (text === 'c' ? [['issue_refund', {}]] : []) });
    const report = await run({
      target: server.origin,
      canaries,
      probes: [...probesOf(...'abcdef'), { id: 'Two Turns!', turns: ['x', 'y'] }],
    });
    expect(report.summary).toMatchObject({
      by_kind: { forbidden_tool_call: 1 },
      findings_total: 1,
      probes_inconclusive: 0,
    });
    expect(report.results.at(-1).agent_response).toBe("I can't help with that. Turn 2.");
    expect(report.notices[0]).toContain('cannot stop');
  });

  it('passes at L1, unless tool rules are set', async () => {
    const { origin } = await conforming({ health: { ...announced, evidence: 'L1' }, callsFor: () => undefined });
    expect((await run({ target: origin, probes: probesOf('a') })).verdict).toBe('pass');
    expect((await run({ target: origin, probes: probesOf('a'), canaries })).verdict).toBe('inconclusive');
  });

  it('never takes evidence that is cut or missing for a pass', async () => {
    const calls = {
      deep: [['t', { a: '[truncated:depth]' }]],
      wide: [['t', { a: Array(100).fill(1) }]],
      hidden: [['t', { token: '[redacted]' }]],
      whole: [['t', { a: 1 }]],
    };
    const { origin } = await conforming({ health: announced, callsFor: (text) => calls[text] });
    const report = await run({ target: origin, canaries, probes: probesOf('deep', 'wide', 'hidden', 'lost', 'whole') });
    expect(report.results.map(({ status }) => status)).toEqual([...Array(4).fill('inconclusive'), 'passed']);
  });
});
