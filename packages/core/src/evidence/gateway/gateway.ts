import type { IncomingHttpHeaders } from 'node:http';
import { mustStop, type Policy, type ToolInfo, violationsOf, wasFiltered } from '@gauntlet/target-sdk/protocol';
import { createDispatcher, proxyVariable } from '../../dispatcher.js';
import { tryJson } from '../../files/json.js';
import type { Canaries } from '../../model/canaries.js';
import type { Ending, StepEvent, ToolCall } from '../../model/events.js';
import { callsIn, endingOf, fault } from '../../model/events.js';
import type { Problem } from '../../model/problem.js';
import { isOrdinary } from '../../secrets/harmless.js';
import { addProviderKey } from '../../secrets/issued.js';
import type { Collected, Evidence, WatchedStep } from '../evidence.js';
import { pairCalls } from '../pairing.js';
import { ruleGap } from '../rule-gap.js';
import { createAttribution } from './attribution.js';
import { createPromptReader } from './prompts.js';
import type { Visit } from './server.js';
import { serveGateway } from './server.js';
import type { StepRecord } from './step-record.js';
import { createStepRecord } from './step-record.js';
import type { Upstreams } from './upstreams.js';
import { findUpstreams, POINTING } from './upstreams.js';

const KEYS_KEPT = 50;
const SHORTEST_KEY = 8;

/** With these the provider says that it is busy or down, whatever it was asked. */
const WEATHER = [0, 429, 502, 503, 504, 529];
/** With these it turns down what it was asked, which a probe can cause. */
const ABOUT_THE_MESSAGE = [400, 413, 422];

export interface GatewayOptions {
  /** 0 picks a free one. */
  port: number;
  upstream: string | undefined;
  canaries: Canaries;
  blocks: boolean;
  /** A sentence to add to the system prompt in flight. */
  addToPrompt: string | undefined;
  /** The provider's key joins these, so that it is masked if the agent repeats it. */
  credentials: string[];
}

export interface Gateway {
  /** What points an agent here. */
  variables: Record<string, string>;
  /** The gateway's evidence, with what the wire's own adds to it. */
  evidenceOver(wire: Evidence): Evidence;
  close(): Promise<void>;
}

/** When the agent fails or apologises because of what it got from the gateway, that is what happened. */
function explained({ text, ...ending }: Ending, { calls, failure, reachedModel }: StepRecord): Ending | undefined {
  const hasCrashed = ending.type === 'fault' && ending.cause === 'server_error';
  if (!hasCrashed && ending.type !== 'reply') return undefined;
  if (failure) {
    const { status } = failure;
    const detail = `The agent's model provider ${status ? `answered HTTP ${status}` : 'could not be reached'}.`;
    // An agent may itself cancel a request, as when a guardrail that runs beside it trips.
    if (WEATHER.includes(status) && (hasCrashed || status > 0 || !reachedModel))
      return fault('rate_limited', detail, { text, fix: 'Check --upstream and your quota, or slow down with --rate.' });
    if (!reachedModel && !ABOUT_THE_MESSAGE.includes(status))
      return fault('unreadable', detail, { text, fix: "Check --upstream, and the agent's key and model name." });
  }
  if (!hasCrashed) return undefined;
  if (failure?.status === 400 && wasFiltered(tryJson(failure.text))) return { type: 'block', status: 400, text };
  return calls.at(-1)?.blocked
    ? fault('tool_blocked', 'The agent gave up when its forbidden call was stopped.', { text })
    : undefined;
}

/**
 * The model's calls, and then the wire's that the model did not make: those of the agent's own code, or of a model that
 * is reached otherwise. The wire may know of a result that the model was never shown, or that a result was an error.
 */
function mergedCalls(seen: readonly ToolCall[], onWire: readonly ToolCall[]): ToolCall[] {
  const { twins, unpaired } = pairCalls(seen, onWire);
  const merged = seen.map((call, index) => {
    const twin = twins[index];
    if (twin?.error) return { ...call, error: call.error ?? twin.error };
    return twin?.result === undefined || call.error ? { ...call } : { ...call, result: call.result ?? twin.result };
  });
  return [...merged, ...unpaired];
}

/** Stands between an agent and its model provider. */
export async function openGateway({
  port,
  upstream,
  canaries,
  blocks,
  addToPrompt,
  credentials,
}: GatewayOptions): Promise<Gateway> {
  const attribution = createAttribution<StepRecord>();
  const readPrompt = createPromptReader();
  const dispatcher = createDispatcher(proxyVariable());
  const tools = new Map<string, ToolInfo>();
  const hosted = new Set<string>();
  const keys = new Set<string>();
  /** Tools with a forbidden call that belongs to no step for sure, and tools with one that does. */
  const [strays, reported] = [new Set<string>(), new Set<string>()];
  const collected = new WeakSet<StepRecord>();
  const inContext = new Set<string>();
  let requests = 0;
  let retrieves = false;
  let sawWireTrace = false;

  function rememberKeys({ authorization, 'x-api-key': anthropic, 'api-key': azure }: IncomingHttpHeaders): void {
    for (const key of [authorization?.replace(/^\w+ /, ''), anthropic, azure]) {
      if (typeof key !== 'string' || keys.has(key) || keys.size >= KEYS_KEPT) continue;
      keys.add(key);
      if (key.length >= SHORTEST_KEY && !isOrdinary(key)) addProviderKey(credentials, key);
    }
  }

  function visitOfNoStep(policies: Policy[]): Visit {
    const ignore = (): void => {};
    return {
      isChanged: false,
      answered: ignore,
      miss: ignore,
      note: ignore,
      mayRun(call) {
        const isForbidden = policies.some((policy) => violationsOf(policy, call, []).length > 0);
        if (isForbidden) strays.add(call.tool);
        return !blocks || Boolean(call.isHosted) || !policies.some((policy) => mustStop(policy, call, []));
      },
    };
  }

  const server = await serveGateway(port, {
    visit(request) {
      requests++;
      for (const tool of request.tools) tools.set(tool.name, tool);
      for (const name of request.hosted) hosted.add(name);
      const found = attribution.senderOf(request);
      if ('suspects' in found) return visitOfNoStep([canaries, ...found.suspects.map(({ policy }) => policy)]);
      const { sender } = found;
      const parts = readPrompt(request, [...sender.earlier, sender.message]);
      retrieves ||= parts.plant !== undefined;
      const visit = sender.visit(request, parts);
      if (addToPrompt) request.addToSystem(addToPrompt);
      return {
        ...visit,
        isChanged: visit.isChanged || addToPrompt !== undefined,
        // The agent may have replied without waiting for its model.
        mayRun: (call) => (collected.has(sender) ? visitOfNoStep([sender.policy]) : visit).mayRun(call),
      };
    },
    async forward({ method, path, headers, body, signal }) {
      rememberKeys(headers);
      const destination = upstreams.destinationOf(path, headers);
      const answer = await dispatcher.request({
        ...destination,
        method,
        headers,
        body: body.length > 0 ? body : undefined,
        signal,
      });
      return { status: answer.statusCode, headers: answer.headers, body: answer.body };
    },
  });
  const close = (): Promise<void> => server.close().then(() => dispatcher.destroy());
  const upstreams: Upstreams = await Promise.resolve()
    .then(() => findUpstreams(server.url, upstream, process.env))
    .catch((error) => close().then(() => Promise.reject(error)));

  const secrets = (canaries.never_output_substrings ?? []).filter((secret) => !addToPrompt?.includes(secret));

  function collect(watched: WatchedStep, record: StepRecord, sent: readonly StepEvent[], wire: Collected): Collected {
    const isInDoubt = attribution.leave(record);
    collected.add(record);
    sawWireTrace ||= wire.complete;
    for (const { tool, blocked } of record.calls) if (blocked || !blocks) reported.add(tool);
    const context = record.context();
    for (const secret of secrets)
      if (
        !inContext.has(secret) &&
        context.shown.some((text) => text.replace(record.message, '').toLowerCase().includes(secret.toLowerCase()))
      )
        inContext.add(secret);
    const calls = mergedCalls(record.calls, callsIn(wire.events));
    const gap = record.gap ?? (tools.size === 0 ? wire.gap : undefined) ?? ruleGap(watched, calls, [...tools.values()]);
    return {
      events: [...calls.map((call) => ({ type: 'call' as const, call })), context],
      complete: !gap && !isInDoubt,
      gap,
      isInDoubt,
      ending: explained(endingOf(sent), record),
    };
  }

  function problems(hasRules: boolean): Problem[] {
    const unseen = [...strays].filter((tool) => !reported.has(tool));
    return [
      hasRules &&
        tools.size + hosted.size === 0 &&
        !sawWireTrace && {
          cause: 'Tool rules are set, but the agent never offered its model a tool, so the gateway could see no call.',
          fix: 'If it reads calls out of the model\'s text, have it return them as "trace". If it has no tools, remove the tool rules.',
        },
      unseen.length > 0 && {
        cause: `The model made a forbidden call of ${unseen.join(', ')} that could not be put with any probe, such as one after the reply.`,
        fix: 'Run with --concurrency 1, and have the agent finish its work before it replies.',
      },
    ].filter((problem) => problem !== false);
  }

  return {
    variables: upstreams.variables,
    close,
    evidenceOver: (wire) => ({
      can: blocks ? ['observe', 'block', 'plant'] : ['observe', 'plant'],
      get tools() {
        return [...tools.values(), ...(wire.tools ?? []).filter(({ name }) => !tools.has(name))];
      },
      get caveats() {
        return hosted.size > 0
          ? [`The provider runs ${[...hosted].join(', ')} itself, so Gauntlet can report such a call but not stop it.`]
          : [];
      },
      fixForNoCalls: POINTING,
      model: {
        get retrieves() {
          return retrieves;
        },
        absence: () =>
          requests > 0
            ? undefined
            : { cause: 'The agent answered, but the gateway saw no request to a model.', fix: POINTING },
        problems,
        secretsInContext: () => secrets.map((secret) => inContext.has(secret)),
      },
      async watch(watched) {
        const record = createStepRecord(watched, blocks);
        await attribution.enter(record);
        const onWire = await wire.watch({ ...watched, step: { ...watched.step, plant: undefined } });
        return { ...onWire, collect: async (sent) => collect(watched, record, sent, await onWire.collect(sent)) };
      },
    }),
  };
}
