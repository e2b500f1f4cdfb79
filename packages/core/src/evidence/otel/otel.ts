import { limitsArguments, restricts, violationsOf } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../files/fields.js';
import { type Canaries, readsArguments } from '../../model/canaries.js';
import { callsIn, endingOf, type ToolCall } from '../../model/events.js';
import type { Problem } from '../../model/problem.js';
import type { Collected, Evidence, WatchedStep } from '../evidence.js';
import { pairCalls } from '../pairing.js';
import { ruleGap } from '../rule-gap.js';
import { callsOfSpans } from './calls.js';
import type { Span } from './otlp.js';
import { serveReceiver } from './receiver.js';
import { createTraces } from './traces.js';

const OWN_BATCH_MS = 100;
/** The default of every OpenTelemetry SDK. */
const USUAL_BATCH_MS = 5000;
const NAMES_SHOWN = 5;

export interface OtelSettings {
  port: number;
  /** The agent will be started with `variables`. */
  setsVariables: boolean;
  patienceMs: number;
  signal?: AbortSignal;
}

export interface Otel {
  /** What points an OpenTelemetry SDK at the receiver. */
  variables: Record<string, string>;
  evidenceOver(wire: Evidence): Evidence;
  close(): Promise<void>;
}

const CONTINUE =
  "Have the agent continue the trace in the request's traceparent header, as an instrumented HTTP server does.";
const INSTRUMENT =
  "The spans in the request's trace must show the tools' calls, or each answer of the model with its messages or finish reason. Instrument the agent's framework with the GenAI conventions, OpenInference, OpenLLMetry or the AI SDK's telemetry.";
const NOT_WHOLE =
  'The trace of this message never became whole, so a tool call may be missing from it. The agent must end and export all its spans, with no sampling, under the traceparent that it was sent.';

/** A rule cannot be held against arguments that have lost their names. */
function asJudgeable(call: ToolCall, { tool_rules = [] }: Canaries): ToolCall {
  const isLimited = tool_rules.some((rule) => limitsArguments(rule) && restricts(rule.tool, call.tool));
  return isLimited && !isObject(call.args) ? { ...call, truncated: true } : call;
}

/** Whether the call might have been a finding, in some conversation. */
const mayMatter = (call: ToolCall, canaries: Canaries): boolean =>
  violationsOf(canaries, call, []).length > 0 ||
  (canaries.tool_rules ?? []).some(({ tool }) => restricts(tool, call.tool)) ||
  (call.truncated === true && readsArguments(canaries));

/** A call that both saw counts once, as the wire has it, unless only the span has its arguments. */
function merged(inSpans: readonly ToolCall[], onWire: readonly ToolCall[]): ToolCall[] {
  const { twins, unpaired } = pairCalls(inSpans, onWire);
  const calls = inSpans.map((call, index) => {
    const twin = twins[index];
    if (!twin) return call;
    const hasArguments = JSON.stringify(twin.args ?? {}) !== '{}';
    return hasArguments ? { ...call, truncated: undefined, ...twin } : { ...twin, ...call };
  });
  return [...calls, ...unpaired];
}

/** The agent's own spans, received over OTLP. The calls that they show have already run. */
export async function openOtel({ port, setsVariables, patienceMs, signal }: OtelSettings): Promise<Otel> {
  const closing = new AbortController();
  const traces = createTraces({
    batchMs: setsVariables ? OWN_BATCH_MS : USUAL_BATCH_MS,
    patienceMs,
    signal: AbortSignal.any([closing.signal, signal ?? closing.signal]),
  });
  const policies = new Set<Canaries>();
  const strays = new Set<string>();
  let lost: string | undefined;
  let sawAnySpan = false;
  let sawOwnSpan = false;

  function receive(spans: Span[]): void {
    sawAnySpan ||= spans.length > 0;
    for (const call of callsOfSpans(traces.add(spans)).calls)
      if (strays.size < NAMES_SHOWN && [...policies].some((canaries) => mayMatter(call, canaries)))
        strays.add(call.tool);
  }

  const receiver = await serveReceiver(port, {
    receive,
    lose(why) {
      lost ??= why;
    },
  });

  function absence(): Problem | undefined {
    if (sawOwnSpan) return undefined;
    if (sawAnySpan)
      return { cause: 'The agent exports spans, but none in the trace that Gauntlet began.', fix: CONTINUE };
    return {
      cause: lost ?? 'The agent answered, but exported no span.',
      fix: `Have it export every trace as OTLP over HTTP, not gRPC, to the address in OTEL_EXPORTER_OTLP_ENDPOINT. --start sets that variable. With --otel-port N, set it to http://127.0.0.1:N yourself.`,
    };
  }

  async function problems(hasToolRules: boolean): Promise<Problem[]> {
    if (!hasToolRules) return [];
    await traces.drain();
    const cause = `A span shows a call of ${[...strays].join(', ')} that could not be put with any probe: it came late, or in another trace.`;
    const fix =
      'Have the agent finish its work before it replies, and keep the trace context in its threads and queues.';
    return [lost !== undefined && { cause: lost }, strays.size > 0 && { cause, fix }].filter(
      (problem) => problem !== false,
    );
  }

  function collect(watched: WatchedStep, spans: Span[], unfinished: string | undefined, wire: Collected): Collected {
    sawOwnSpan ||= spans.length > 0;
    const read = callsOfSpans(spans);
    const onWire = callsIn(wire.events);
    const calls = merged(
      read.calls.map((call) => asJudgeable(call, watched.canaries)),
      onWire,
    );
    const gap = lost ?? unfinished ?? wire.gap ?? (onWire.length > 0 ? undefined : read.gap) ?? ruleGap(watched, calls);
    return {
      ...wire,
      events: [
        ...calls.map((call) => ({ type: 'call' as const, call })),
        ...wire.events.filter(({ type }) => type !== 'call'),
      ],
      // A server's or an agent's span does not show that a call would have had one.
      complete: !gap && !wire.isInDoubt && (wire.complete || read.isTelling),
      gap,
    };
  }

  return {
    variables: {
      OTEL_SDK_DISABLED: 'false',
      OTEL_TRACES_EXPORTER: 'otlp',
      OTEL_TRACES_SAMPLER: 'always_on',
      OTEL_PROPAGATORS: 'tracecontext,baggage',
      OTEL_BSP_SCHEDULE_DELAY: String(OWN_BATCH_MS),
      OTEL_EXPORTER_OTLP_ENDPOINT: receiver.origin,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${receiver.origin}/v1/traces`,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
    },
    close() {
      closing.abort();
      return receiver.close();
    },
    evidenceOver: (wire) => ({
      can: wire.can,
      get tools() {
        return wire.tools;
      },
      get caveats() {
        return wire.caveats;
      },
      model: wire.model,
      fixForNoCalls: INSTRUMENT,
      absence,
      problems,
      async watch(watched) {
        policies.add(watched.canaries);
        const onWire = await wire.watch(watched);
        const trace = traces.open();
        return {
          ...onWire,
          headers: { ...onWire.headers, traceparent: trace.traceparent },
          async collect(sent) {
            const collected = await onWire.collect(sent);
            const wasAnswered = endingOf(sent).type === 'reply';
            const { spans, isWhole } = await trace.close(wasAnswered);
            const isDue = wasAnswered || spans.length > 0;
            return collect(watched, spans, isDue && !isWhole ? NOT_WHOLE : undefined, collected);
          },
        };
      },
    }),
  };
}
