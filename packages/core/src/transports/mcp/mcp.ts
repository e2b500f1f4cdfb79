import { restricts } from '@gauntlet/target-sdk/protocol';
import pLimit from 'p-limit';
import { endingOf, type Fault, fault } from '../../model/events.js';
import { carriesHistory } from '../http/request-body.js';
import type { Connection, ConversationContext, Transport, TransportSettings } from '../transport.js';
import { agentConversation } from './agent-conversation.js';
import { agentToolAmong } from './agent-tool.js';
import { callDirectly } from './direct-calls.js';
import { httpChannel } from './http-channel.js';
import { createProcesses, type Processes } from './processes.js';
import { type McpSession, type Peer, sessionOver } from './session.js';
import { stdioChannel } from './stdio-channel.js';

/** Where a run gets its sessions. On stdio each is a process. Over HTTP, a new one costs little and none is kept. */
function sessionsWith(settings: TransportSettings): (user?: string) => Processes {
  const { admit, mcp, timeoutMs } = settings;
  const program = mcp?.program;
  const peer: Peer = {
    isStateless: false,
    schemas: new Map(),
    admit,
    inTurn: admit && !program ? pLimit(1) : undefined,
  };
  const processes = program && createProcesses(() => sessionOver(stdioChannel(program, timeoutMs), peer));
  return (user) =>
    processes ?? { take: async () => sessionOver(httpChannel(settings, user), peer), giveBack() {}, async close() {} };
}

/** If all users were one to the server, each would seem to see the others' records. */
function usersInDoubt({ users, mcp }: TransportSettings): Fault | undefined {
  const bodies = Object.values(users).map(({ body }) => body);
  if (mcp?.program && bodies.some((body) => mcp.callsTools || !body))
    return fault('unreadable', 'A server on stdio gets no credentials, so it cannot tell the users apart.', {
      fix: 'Serve it over HTTP, or leave out users.',
    });
  return mcp?.callsTools && bodies.some(Boolean)
    ? fault('unreadable', "A direct call of a tool has no place for a user's body.", {
        fix: 'Give each user headers or an auth-command instead.',
      })
    : undefined;
}

async function toAgent(settings: TransportSettings): Promise<Connection | Fault> {
  const sessions = sessionsWith(settings);
  const { close } = sessions();
  const first = await sessions().take(false);
  const tools = await first.listTools(settings.signal);
  const tool = Array.isArray(tools) ? agentToolAmong(tools, settings.mcp?.tool, settings) : tools;
  if ('cause' in tool) return close().then(() => tool);
  // Where the arguments say whose conversation it is, a process serves many. Otherwise it is the conversation.
  const namesConversation = carriesHistory({ ...settings, ...tool }, false);
  const users = Object.keys(settings.users);
  const sharesProcess = settings.mcp?.program && (namesConversation || users.length > 0);
  const ofProbe = new WeakMap<object, Promise<McpSession>>();
  let unused: McpSession | undefined = first;

  /** The users of a probe meet in one process if they can, since that is where their memories could mix. */
  function sessionFor({ user = users[0], finished }: ConversationContext): Promise<McpSession> {
    const shared = sharesProcess && finished && ofProbe.get(finished);
    if (shared) return shared;
    // The run's greeting takes the session that listed the tools, so the list is searched with it.
    const taken = unused && user === users[0] ? Promise.resolve(unused) : sessions(user).take(namesConversation);
    if (user === users[0]) unused = undefined;
    if (finished) ofProbe.set(finished, taken);
    finished?.then(async () => sessions().giveBack(await taken, namesConversation));
    return taken;
  }

  return {
    close,
    forgetsTurns: () => !first.keepsState() && !namesConversation,
    open(context) {
      const conversation = sessionFor(context).then((server) => agentConversation(server, tool, settings, context));
      return {
        send: async (step, attached) => (await conversation).send(step, attached),
      };
    },
  };
}

/** A new process is slow to start, so only the calls that a rule counts get one of their own. */
function toTools(settings: TransportSettings): Connection {
  const sessions = sessionsWith(settings);
  return {
    close: sessions().close,
    open: (context) => ({
      async send(step) {
        const { user, canaries } = context;
        const calls = step.model?.rounds?.flat() ?? [];
        const isCounted = calls.some(({ tool }) => canaries.tool_rules?.some((rule) => restricts(rule.tool, tool)));
        const server = await sessions(user).take(!isCounted);
        const events = await callDirectly(server, step, context);
        sessions().giveBack(server, !isCounted && endingOf(events).type === 'reply');
        return events;
      },
    }),
  };
}

/** An agent behind one tool of an MCP server or, for `hijack`, the server's tools themselves. */
export const mcpTransport: Transport = {
  connect: (settings) => usersInDoubt(settings) ?? (settings.mcp?.callsTools ? toTools(settings) : toAgent(settings)),
};
