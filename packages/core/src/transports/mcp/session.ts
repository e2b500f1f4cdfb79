import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { z } from 'zod';
import type { Block, Fault, StepEvent } from '../../model/events.js';
import { fault } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { type Leaf, leavesIn } from '../received/leaves.js';
import { type Request, receivedAt, withReceived } from '../received/received.js';
import { type Answer, answerTo, type Channel, type Delivery, type Outgoing } from './channel.js';

const PROTOCOL_VERSION = '2025-11-25';
const MOST_PAGES = 100;
const NO_HEADERS: HttpResponse = { status: 200, headers: {}, contentType: '', text: '' };

const welcomeSchema = z.object({ protocolVersion: z.string().regex(/^[\w-]+$/) });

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

type Failure = Block | Fault;

export interface McpSession {
  /** Each keeps whatever else the server says of it, such as a title. */
  listTools(): Promise<ToolInfo[] | Fault>;
  callTool(name: string, args: unknown, headers?: Record<string, string>): Promise<Answer | Failure>;
  /** Adds to a step's events all that has come since the step before. */
  searched(events: StepEvent[], request: Request, isEvidence?: (leaf: Leaf) => boolean): StepEvent[];
}

const notMcp = (method: string, text: string): Fault =>
  fault('unreadable', `The target did not answer ${method} as an MCP server does.`, {
    text,
    fix: `Check the address. The server must speak Streamable HTTP or stdio, in version ${PROTOCOL_VERSION} or an earlier one.`,
  });

/** The handshake is made with the first request. */
export function sessionOver(channel: Channel): McpSession {
  const deliveries: Delivery[] = [];
  const agreed: Record<string, string> = {};
  let lastId = 0;
  let isOpen = false;

  async function ask(method: string, params: object, headers = {}): Promise<Answer | Failure> {
    const message: Outgoing = { jsonrpc: '2.0', id: ++lastId, method, params };
    const delivery = await channel.send(message, { ...agreed, ...headers });
    deliveries.push(delivery);
    return delivery.failure ?? answerTo(message, delivery.messages) ?? notMcp(method, delivery.response?.text ?? '');
  }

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

  async function open(): Promise<Fault | undefined> {
    if (isOpen) return undefined;
    const clientInfo = { name: 'gauntlet', version: '1' };
    const answer = await ask('initialize', { protocolVersion: PROTOCOL_VERSION, capabilities: {}, clientInfo });
    const welcome = read('initialize', welcomeSchema, answer);
    if ('cause' in welcome) return welcome;
    agreed['mcp-protocol-version'] = welcome.protocolVersion;
    deliveries.push(await channel.send({ jsonrpc: '2.0', method: 'notifications/initialized' }, agreed));
    isOpen = true;
    return undefined;
  }

  return {
    async listTools() {
      const tools: ToolInfo[] = [];
      let cursor: string | undefined;
      for (let pages = 0; pages < MOST_PAGES; pages++) {
        const page = (await open()) ?? read('tools/list', pageSchema, await ask('tools/list', { cursor }));
        if ('cause' in page) return page;
        for (const { inputSchema, description, ...rest } of page.tools)
          tools.push({ ...rest, description: description ?? undefined, parameters: inputSchema });
        if (!page.nextCursor) return tools;
        cursor = page.nextCursor;
      }
      return fault('unreadable', `The server's list of tools had not ended after ${MOST_PAGES} pages.`);
    },
    callTool: async (name, args, headers) => (await open()) ?? ask('tools/call', { name, arguments: args }, headers),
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
  };
}
