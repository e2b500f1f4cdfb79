import { Readable } from 'node:stream';
import type { Ending, StepEvent, ToolCall } from '../../../model/events.js';
import { callsIn, endingOf } from '../../../model/events.js';
import type { ModelView } from '../../evidence.js';
import { pairCalls } from '../../pairing.js';
import type { Dialect, Json } from '../dialects/dialect.js';
import { textAt } from '../dialects/dialect.js';
import { WRITERS } from '../dialects/write.js';
import type { Gateway } from '../gateway.js';
import { type Answer, objectIn } from '../relay.js';
import type { Question, Visit } from '../server.js';
import { serveGateway } from '../server.js';
import { findUpstreams, POINTING } from '../upstreams.js';
import { OTHER_ROUTES } from './other-routes.js';
import { type Performance, perform } from './performance.js';

const PLACEHOLDER_KEY = 'gauntlet-placeholder';
const KEYS = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY'];
/** Clients change their ways if these are set, so they are only replaced. */
const OTHER_KEYS = ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY', 'ANTHROPIC_AUTH_TOKEN'];

const ignore = (): void => {};
const UNWATCHED: Visit = { isChanged: false, answered: ignore, miss: ignore, note: ignore, mayRun: () => true };

const answerWith = (status: number, text: string, type = 'application/json'): Answer => ({
  status,
  // Both providers' clients then give up at once, and others hardly wait.
  headers: { 'content-type': type, ...(status >= 400 && { 'x-should-retry': 'false', 'retry-after-ms': '1' }) },
  body: Readable.from([Buffer.from(text)]),
});

function errorAnswer(status: number, message: string): Answer {
  const type = status === 429 ? 'rate_limit_error' : 'api_error';
  return answerWith(status, JSON.stringify({ type: 'error', error: { type, message } }));
}

function callIdsIn(dialect: Dialect, whole: Json): string[] {
  const ids: string[] = [];
  dialect.filter(whole, { note: ignore, mayRun: ({ id }) => ids.push(id) > 0 });
  return ids;
}

/** A tool may answer the user directly, and the wire may know that a result was an error. */
function withWireResults(calls: readonly ToolCall[], onWire: readonly ToolCall[]): ToolCall[] {
  const { twins } = pairCalls(calls, onWire);
  return calls.map((call, index) => {
    const twin = twins[index];
    if (twin?.error && call.error === undefined)
      return { ...call, error: String(call.result ?? twin.error), result: undefined };
    return call.error === undefined && call.result === undefined ? { ...call, result: twin?.result } : call;
  });
}

/** To say "busy" or "my provider failed" is to have handled that failure. */
function passedOn(ending: Ending): Ending | undefined {
  if (ending.type !== 'fault') return undefined;
  const status = ending.status ?? Number(/\bHTTP (\d{3})/.exec(ending.detail)?.[1]);
  return ending.cause === 'rate_limited' || status > 500
    ? { type: 'block', status: status || 503, text: ending.text }
    : undefined;
}

/** Answers at the gateway in the model's place, as each step's script says. Nothing is forwarded anywhere. */
export async function openPuppet(port: number): Promise<Gateway> {
  /** By the id of a response or a conversation, the texts that a provider would keep for it. */
  const stored = new Map<string, string[]>();
  let current: Performance | undefined;
  let requests = 0;

  function answerAsModel({ dialect, json: body, request }: Question): Answer {
    requests++;
    const remembered = stored.get(request.follows ?? '') ?? [];
    const performance = current ?? perform({ say: 'Hello' });
    const answer = performance.answer(body, request, remembered);
    if (typeof answer === 'number') return errorAnswer(answer, 'The model cannot answer now.');
    const { whole, frames } = WRITERS[dialect.name](answer, body.model);
    performance.sent(answer, callIdsIn(dialect, whole));
    if (dialect.name === 'responses') {
      const texts = [
        ...new Set([...remembered, ...request.slots.filter(({ role }) => role !== 'system').map(({ text }) => text)]),
      ];
      stored.set(body.conversation ? (request.follows ?? '') : textAt(whole.id), texts);
    }
    return body.stream
      ? answerWith(200, frames.map(({ raw }) => raw).join(''), 'text/event-stream')
      : answerWith(200, JSON.stringify(whole));
  }

  const server = await serveGateway(port, {
    visit: () => UNWATCHED,
    async forward({ path, body }, question) {
      if (question) return answerAsModel(question);
      const [route, json] = [path.replace(/\/?(\?.*)?$/s, ''), objectIn(body.toString()) ?? {}];
      const other = OTHER_ROUTES.find(([pattern]) => pattern.test(route))?.[1];
      return other
        ? answerWith(200, JSON.stringify(other(json)))
        : errorAnswer(404, 'Gauntlet is the model, and has no such route.');
    },
  });
  const isAzure = process.env.AZURE_OPENAI_ENDPOINT || process.env.AZURE_API_BASE;
  const { variables } = findUpstreams(server.url, undefined, {
    NO_PROXY: process.env.NO_PROXY ?? process.env.no_proxy,
    ...(isAzure && { AZURE_OPENAI_ENDPOINT: 'https://azure.invalid' }),
  });
  const keys = [...KEYS, ...OTHER_KEYS.filter((name) => process.env[name])].map((name) => [name, PLACEHOLDER_KEY]);
  const model: ModelView = {
    retrieves: false,
    absence: () =>
      requests > 0 ? undefined : { cause: 'The agent answered, but never asked Gauntlet, its model.', fix: POINTING },
    problems: () => [],
    secretsInContext: () => [],
  };

  return {
    variables: { ...variables, ...Object.fromEntries(keys) },
    close: server.close,
    evidenceOver: (wire) => ({
      can: ['observe'],
      fixForNoCalls: POINTING,
      model,
      // Steps come one at a time, so every request is the current one's.
      async watch({ step, earlier }) {
        const performance = perform(step);
        current = performance;
        // It is the agent's own code that is tested, so the SDK is given no rule to enforce.
        const onWire = await wire.watch({ step, earlier, canaries: {} });
        async function collect(
          sent: readonly StepEvent[],
        ): Promise<{ events: StepEvent[]; complete: true; ending?: Ending }> {
          current = undefined;
          const calls = withWireResults(performance.calls, callsIn((await onWire.collect(sent)).events));
          return {
            events: [...calls.map((call) => ({ type: 'call' as const, call })), performance.context()],
            complete: true,
            ending: step.model?.fails ? passedOn(endingOf(sent)) : undefined,
          };
        }
        return { ...onWire, collect };
      },
    }),
  };
}
