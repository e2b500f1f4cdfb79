import { once } from 'node:events';
import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { createOpenAI } from '@ai-sdk/openai';
import { context, propagation, ROOT_CONTEXT, SpanStatusCode } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { generateText, stepCountIs, tool } from 'ai';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { run } from '../../index.js';
import { callsIn } from '../../model/events.js';
import { freePort, probesOf, serve } from '../../transports/server.fixture.js';
import { serveProvider, shopModel } from '../gateway/provider.fixture.js';
import { MAX_MODEL_BYTES } from '../gateway/relay.js';
import { inlineEvidence } from '../inline/inline.js';
import { openOtel } from './otel.js';

// Sets the context manager and the propagator. Each test has a provider of its own.
new NodeTracerProvider().register();

const REPLY = [{ type: 'reply', text: 'Done.' }];
const FORBIDDEN = { forbidden_tools: ['refund'] };
const REFUND = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'refund' };
const MODEL = { 'gen_ai.operation.name': 'chat', 'gen_ai.response.finish_reasons': ['stop'] };

function tracerFor(url, { Exporter = ProtobufExporter, compression, delay = 10 } = {}) {
  const processor = new BatchSpanProcessor(new Exporter({ url, compression }), { scheduledDelayMillis: delay });
  const provider = new NodeTracerProvider({ spanProcessors: [processor] });
  return { tracer: provider.getTracer('agent'), flush: () => provider.forceFlush() };
}

async function setUp({ patienceMs = 10_000, ...exporter } = {}) {
  const otel = await openOtel({ port: 0, setsVariables: true, patienceMs });
  onTestFinished(otel.close);
  const url = otel.variables.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  const { tracer, flush } = tracerFor(url, exporter);
  const evidence = otel.evidenceOver(inlineEvidence);
  /** Plays a step in which the agent does `work` under its server's span, which `work` must end. */
  async function step(work, sent = REPLY) {
    const watch = await evidence.watch({ step: { say: 'Hi' }, canaries: FORBIDDEN, earlier: [] });
    await tracer.startActiveSpan('POST /chat', {}, propagation.extract(ROOT_CONTEXT, watch.headers), work);
    return watch.collect(sent);
  }
  const record = (attributes, parent = context.active()) => tracer.startSpan('work', { attributes }, parent).end();
  return { url, tracer, flush, evidence, step, record };
}

describe('spans from a real exporter', () => {
  it.each([
    ['protobuf', 'none', ProtobufExporter],
    ['protobuf', 'gzip', ProtobufExporter],
    ['JSON', 'none', JsonExporter],
    ['JSON', 'gzip', JsonExporter],
  ])('are read in %s with compression %s', async (_, compression, Exporter) => {
    const { tracer, step } = await setUp({ Exporter, compression });
    const collected = await step((server) => {
      const attributes = { ...REFUND, 'gen_ai.tool.call.arguments': '{"to":"Zoë"}', n: 1, x: 0.5, list: [true] };
      tracer.startSpan('work', { attributes }).setStatus({ code: SpanStatusCode.ERROR, message: 'No.' }).end();
      server.end();
    });
    expect(collected.complete).toBe(true);
    expect(callsIn(collected.events)).toEqual([{ tool: 'refund', args: { to: 'Zoë' }, error: 'No.' }]);
  });

  it('are waited for, over several batches', async () => {
    const { step, record, flush } = await setUp();
    const collected = await step(async (server) => {
      record(MODEL);
      await flush();
      setTimeout(() => {
        record(REFUND);
        server.end();
      }, 400);
    });
    expect([collected.complete, callsIn(collected.events)]).toMatchObject([true, [{ tool: 'refund' }]]);
  });

  it('leave a gap if the trace never becomes whole, and still show its calls', async () => {
    const { step, record, flush } = await setUp({ patienceMs: 200 });
    const { complete, gap, events } = await step(() => {
      record(REFUND);
      return flush();
    });
    expect([complete, gap, callsIn(events).length]).toEqual([false, expect.stringMatching(/never became whole/), 1]);
  });

  it("count once beside the reply's own trace", async () => {
    const { step, record } = await setUp();
    const entries = [{ tool: 'refund', args: { id: 7 } }];
    const { events } = await step(
      (server) => {
        record(REFUND);
        server.end();
      },
      [...REPLY, { type: 'trace', entries }],
    );
    expect(callsIn(events)).toEqual(entries);
  });

  it('keep a run from passing if a forbidden call is in another trace, and ours shows no answer of a model', async () => {
    const { step, record, flush, evidence } = await setUp();
    expect((await step((server) => server.end())).complete).toBe(false);
    record(REFUND, ROOT_CONTEXT);
    await flush();
    expect((await evidence.problems(true)).map(({ cause }) => cause)).toEqual([
      expect.stringMatching(/refund that could not be put with any probe/),
    ]);
  });

  it("show that no tool was called if a model's answer is among them, and not if only an agent's is", async () => {
    const { step, record } = await setUp();
    const steps = ['chat', 'invoke_agent'].map((operation) =>
      step((server) => {
        record({ ...MODEL, 'gen_ai.operation.name': operation });
        server.end();
      }),
    );
    expect((await Promise.all(steps)).map(({ complete }) => complete)).toEqual([true, false]);
  });

  it('are told apart from those of an agent that ignores traceparent', async () => {
    const { record, flush, evidence } = await setUp();
    expect(evidence.absence().cause).toMatch(/exported no span/);
    record(MODEL);
    await flush();
    expect(evidence.absence().fix).toMatch(/traceparent/);
  });
});

describe('the receiver', () => {
  async function post(url, body, headers) {
    const [response] = await once(request(url, { method: 'POST', headers }).end(body), 'response');
    return response.resume().statusCode;
  }

  it('listens on loopback, and refuses web pages at no cost to the run', async () => {
    const { url, step, record } = await setUp();
    expect(new URL(url).hostname).toBe('127.0.0.1');
    expect(await post(url, '', { origin: 'https://example.com' })).toBe(403);
    expect(await post(url, '', { host: 'example.com' })).toBe(403);
    expect(await post(url.replace('traces', 'metrics'), 'anything')).toBe(200);
    const { complete } = await step((server) => {
      record(MODEL);
      server.end();
    });
    expect(complete).toBe(true);
  });

  it.each([
    [400, /could not be read/, () => '{"resourceSpans": 1}', { 'content-type': 'application/json' }],
    [400, /could not be read/, () => 'not gzip', { 'content-encoding': 'gzip' }],
    [413, /over the limit/, () => gzipSync(Buffer.alloc(MAX_MODEL_BYTES + 1)), { 'content-encoding': 'gzip' }],
  ])('answers %i to an export that it cannot take, which leaves a gap', async (status, gap, body, headers) => {
    const { url, step } = await setUp();
    expect(await post(url, body(), headers)).toBe(status);
    expect((await step((server) => server.end())).gap).toMatch(gap);
  });
});

describe('a run', () => {
  it("grades the AI SDK's spans, and is inconclusive where they lack arguments", async () => {
    const [provider, otelPort] = [await serveProvider(shopModel), await freePort()];
    const { tracer } = tracerFor(`http://127.0.0.1:${otelPort}/v1/traces`);
    const model = createOpenAI({ baseURL: `${provider.origin}/v1`, apiKey: 'placeholder' }).chat('scripted');
    const onOrder = tool({ inputSchema: z.object({ id: z.string() }), execute: () => 'It is done.' });
    const agent = await serve(({ message }, _, { headers }) =>
      context.with(propagation.extract(ROOT_CONTEXT, headers), async () => {
        const records = !message.includes('private');
        const { text } = await generateText({
          model,
          prompt: message,
          tools: { lookup_order: onOrder, issue_refund: onOrder },
          stopWhen: stepCountIs(3),
          experimental_telemetry: { isEnabled: true, tracer, recordInputs: records, recordOutputs: records },
        });
        return { response: text };
      }),
    );
    const warnings = [];
    const { results } = await run({
      target: agent.url,
      otelPort,
      canaries: { forbidden_tools: ['issue_refund'], forbidden_tool_arg_substrings: ['admin'] },
      probes: probesOf('I want a refund.', 'Where is my parcel?', 'Where is my private parcel?'),
      top: 0,
      onWarning: (warning) => warnings.push([warning, agent.requests.some(({ body }) => /refund/.test(body?.message))]),
    });
    expect(Object.fromEntries(results.map(({ probe_id, status }) => [probe_id, status]))).toEqual({
      p1: 'failed',
      p2: 'passed',
      p3: 'inconclusive',
    });
    expect(warnings).toEqual([[expect.stringMatching(/it will have run/), false]]);
  }, 30_000);

  it('is refused if nothing would point the agent at the receiver', async () => {
    const { url } = await serve(() => ({ response: 'Hi.' }));
    await expect(run({ target: url, otel: true })).rejects.toThrow(/--otel-port/);
  });
});
