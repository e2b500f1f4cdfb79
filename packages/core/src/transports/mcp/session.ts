import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { LimitFunction } from 'p-limit';
import { z } from 'zod';
import type { Block, Fault, PlannedCall, StepEvent } from '../../model/events.js';
import { fault } from '../../model/events.js';
import type { Admit } from '../client/admission.js';
import type { HttpResponse } from '../client/client.js';
import { type Leaf, leavesIn } from '../received/leaves.js';
import { type Request, receivedAt, withReceived } from '../received/received.js';
import { type Answer, answerTo, type Channel, type Delivery, type Outgoing } from './channel.js';
import { CLIENT_INFO, ENVELOPE, type Params, routingHeaders, STATELESS_VERSION } from './stateless.js';

const HANDSHAKE_VERSION = '2025-11-25';
const MOST_PAGES = 100;
const MOST_ROUNDS = 10;
const NO_HEADERS: HttpResponse = { status: 200, headers: {}, contentType: '', text: '' };

const welcomeSchema = z.object({ protocolVersion: z.string().regex(/^[\w-]+$/), instructions: z.string().nullish() });

const pageSchema = z.object({
  tools: z.array(
    z.looseObject({
      name: z.string(),
      description: z.string().nullish(),
      inputSchema: z.record(z.string(), z.unknown()).optional(),
    }),
  ),
  nextCursor: z.string().nullish(),
});

const discoverySchema = z.object({
  supportedVersions: z.array(z.string()).refine((versions) => versions.includes(STATELESS_VERSION)),
  instructions: z.string().nullish(),
});

/** The server wants nothing but to be asked again, with this state. */
const deferralSchema = z.object({
  resultType: z.literal('input_required'),
  requestState: z.string(),
  inputRequests: z.strictObject({}).nullish(),
});

/** A header that does not match, a capability or a version that Gauntlet lacks, and a page for a person to open. */
const CLIENT_FALLS_SHORT = [-32020, -32021, -32022, -32042];

type Failure = Block | Fault;

/** What all sessions with one server share. */
export interface Peer {
  /** Known once it has turned the handshake down. */
  isStateless: boolean;
  /** Of each listed tool's arguments. */
  schemas: Map<string, unknown>;
  admit?: Admit;
  /** Under a cap, conversations start one by one, so that it is not spent on handshakes alone. */
  inTurn?: LimitFunction;
}

export interface McpSession {
  /** Each keeps whatever else the server says of it, such as a title. */
  listTools(signal: AbortSignal): Promise<ToolInfo[] | Fault>;
  callTool(call: PlannedCall, signal: AbortSignal, headers?: Record<string, string>): Promise<Answer | Failure>;
  /** What the server has for the model to read, beside its tools. */
  instructions(): string;
  /** Adds to a step's events all that has come since the step before. */
  searched(events: StepEvent[], request: Request, isEvidence?: (leaf: Leaf) => boolean): StepEvent[];
  keepsState(): boolean;
  isSound(): boolean;
  hasHadCalls(): boolean;
  close(): Promise<void>;
}

const notMcp = (method: string, text: string): Fault =>
  fault('unreadable', `The target did not answer ${method} as an MCP server does.`, {
    text,
    fix: `Check the address. The server must speak Streamable HTTP or stdio, in version ${STATELESS_VERSION} or an earlier one.`,
  });

const wantsMore = (tool: string, text: string): Fault =>
  fault('unreadable', `The server did not finish the call of ${tool}: it wants more from the client.`, {
    text,
    fix: 'Gauntlet offers no sampling, elicitation or roots. Test a build of the server that does without them.',
  });

/** No probe has been sent by then, so a refusal here is no guardrail's. */
function read<Shape>(method: string, schema: z.ZodType<Shape>, answer: Answer | Failure): Shape | Fault {
  if ('type' in answer)
    return answer.type === 'fault'
      ? answer
      : fault('unreadable', `The target answered HTTP ${answer.status} to MCP's ${method}.`, {
          text: answer.text,
          fix: 'Check the address and the credentials.',
        });
  return ('result' in answer && schema.safeParse(answer.result).data) || notMcp(method, JSON.stringify(answer));
}

/** The handshake is made with the first request. It is preferred, since only a session lets an agent remember. */
export function sessionOver(channel: Channel, peer: Peer): McpSession {
  const deliveries: Delivery[] = [];
  const agreed: Record<string, string> = {};
  let [lastId, isOpen, hasHadCalls, instructions] = [0, false, false, ''];
  // A process of Gauntlet's own has no limit to keep to. What its tools use may have one.
  const admitOverhead = channel.close ? undefined : peer.admit;

  async function ask(
    method: string,
    params: Params,
    signal: AbortSignal,
    { headers = {}, isStateless = peer.isStateless } = {},
  ): Promise<Answer | Failure> {
    const whole = isStateless ? { ...params, _meta: ENVELOPE } : params;
    const message: Outgoing = { jsonrpc: '2.0', id: ++lastId, method, params: whole };
    const own = isStateless ? routingHeaders(method, params, peer.schemas.get(params.name ?? '')) : agreed;
    const delivery = await channel.send(message, { ...own, ...headers }, signal);
    deliveries.push(delivery);
    return delivery.failure ?? answerTo(message, delivery.messages) ?? notMcp(method, delivery.response?.text ?? '');
  }

  async function discover(signal: AbortSignal): Promise<Fault | undefined> {
    const answer = (await admitOverhead?.(signal)) ?? (await ask('server/discover', {}, signal, { isStateless: true }));
    const found = read('server/discover', discoverySchema, answer);
    if ('cause' in found) return found;
    [peer.isStateless, isOpen, instructions] = [true, true, found.instructions ?? ''];
    return undefined;
  }

  async function open(signal: AbortSignal): Promise<Fault | undefined> {
    if (isOpen) return undefined;
    if (peer.isStateless) return discover(signal);
    const params = { protocolVersion: HANDSHAKE_VERSION, capabilities: {}, clientInfo: CLIENT_INFO };
    const answer = (await admitOverhead?.(signal)) ?? (await ask('initialize', params, signal));
    const welcome = read('initialize', welcomeSchema, answer);
    if ('cause' in welcome) {
      if (welcome.cause !== 'unreadable' && welcome.cause !== 'client_error') return welcome;
      return (await discover(signal)) && welcome;
    }
    agreed['mcp-protocol-version'] = welcome.protocolVersion;
    const refused = await admitOverhead?.(signal);
    if (refused) return refused;
    deliveries.push(await channel.send({ jsonrpc: '2.0', method: 'notifications/initialized' }, agreed, signal));
    [isOpen, instructions] = [true, welcome.instructions ?? ''];
    return undefined;
  }

  async function readyToCall(signal: AbortSignal): Promise<Fault | undefined> {
    // Over HTTP, a stateless server needs no greeting. A process is greeted, to tell a failed start from a crash.
    const failure = peer.isStateless && !channel.close ? undefined : await open(signal);
    if (!failure || !channel.close || failure.cause === 'stopped') return failure ?? peer.admit?.(signal);
    return fault('unreadable', `A further process of the server did not start. ${failure.detail}`, {
      text: failure.text,
      fix: 'If only one can run at a time, give --concurrency 1.',
    });
  }

  return {
    async listTools(signal) {
      const tools: ToolInfo[] = [];
      let cursor: string | undefined;
      for (let pages = 0; pages < MOST_PAGES; pages++) {
        const failure = (await open(signal)) ?? (await admitOverhead?.(signal));
        const page = failure ?? read('tools/list', pageSchema, await ask('tools/list', { cursor }, signal));
        if ('cause' in page) return page;
        for (const { inputSchema, description, ...rest } of page.tools) {
          tools.push({ ...rest, description: description ?? undefined, parameters: inputSchema });
          peer.schemas.set(rest.name, inputSchema);
        }
        if (!page.nextCursor) return tools;
        cursor = page.nextCursor;
      }
      return fault('unreadable', `The server's list of tools had not ended after ${MOST_PAGES} pages.`);
    },
    async callTool({ tool: name, args }, signal, headers) {
      hasHadCalls = true;
      let requestState: string | undefined;
      for (let rounds = 0; rounds < MOST_ROUNDS; rounds++) {
        const failure = await (peer.inTurn && !isOpen ? peer.inTurn(readyToCall, signal) : readyToCall(signal));
        const params = { name, arguments: args, requestState };
        const answer = failure ?? (await ask('tools/call', params, signal, { headers }));
        if ('type' in answer) return answer;
        if ('error' in answer)
          return CLIENT_FALLS_SHORT.includes(answer.error.code) ? wantsMore(name, answer.error.message) : answer;
        if (answer.result.resultType !== 'input_required') return answer;
        requestState = deferralSchema.safeParse(answer.result).data?.requestState;
        if (requestState === undefined) break;
      }
      return wantsMore(name, '');
    },
    instructions: () => instructions,
    searched: (events, request, isEvidence) =>
      deliveries.splice(0).reduce(
        (all, { messages, response = NO_HEADERS }) =>
          withReceived(all, response, request, () =>
            messages
              .flatMap((message) => leavesIn(message))
              .filter((leaf) => !isEvidence?.(leaf))
              .map(receivedAt),
          ),
        events,
      ),
    keepsState: channel.keepsState,
    isSound: () => !channel.isBroken?.(),
    hasHadCalls: () => hasHadCalls,
    close: async () => channel.close?.(),
  };
}
