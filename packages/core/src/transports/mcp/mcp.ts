import { restricts } from '@gauntlet/target-sdk/protocol';
import { endingOf, type Fault, fault, type Step, type StepEvent } from '../../model/events.js';
import { carriesHistory } from '../http/request-body.js';
import type { Connection, ConversationContext, Transport, TransportSettings } from '../transport.js';
import { agentConversation } from './agent-conversation.js';
import { agentToolAmong } from './agent-tool.js';
import type { Channel } from './channel.js';
import { callDirectly } from './direct-calls.js';
import { httpChannel } from './http-channel.js';
import { createProcesses } from './processes.js';
import { type McpSession, sessionOver } from './session.js';
import { stdioChannel } from './stdio-channel.js';

const channelFor = (settings: TransportSettings, context: Pick<ConversationContext, 'user' | 'signal'>): Channel =>
  settings.mcp?.program
    ? stdioChannel(settings.mcp.program, settings.timeoutMs, context.signal)
    : httpChannel(settings, context);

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
  const channel = channelFor(settings, settings);
  const first = sessionOver(channel);
  const tools = await first.listTools();
  await channel.close?.();
  if (!Array.isArray(tools)) return tools;
  const tool = agentToolAmong(tools, settings.mcp?.tool, settings);
  if ('cause' in tool) return tool;
  const processes = createProcesses();
  return {
    close: processes.close,
    forgetsTurns: () => !channel.keepsState() && !carriesHistory({ ...settings, ...tool }, false),
    open(context) {
      const { probe, signal, canaries } = context;
      const server = sessionOver(processes.add(probe, channelFor(settings, context)));
      const conversation = agentConversation(server, tool, settings, context);
      return {
        send: (step, attached) =>
          processes.during(probe, async () => {
            const refused = await settings.admit?.(signal);
            const events = refused ? [refused] : await conversation.send(step, attached);
            // The list of tools is searched with the first step to end.
            return first.searched(events, { message: step.say, json: undefined, canaries });
          }),
      };
    },
  };
}

/** A new process is slow to start, so only the calls that a rule counts get a session of their own. */
function toTools(settings: TransportSettings): Connection {
  type Open = { channel: Channel; server: McpSession };
  const spare = new Map<string | undefined, Open>();

  async function send(step: Step, context: ConversationContext): Promise<StepEvent[]> {
    const { user, canaries, signal } = context;
    const refused = await settings.admit?.(signal);
    if (refused) return [refused];
    const calls = step.model?.rounds?.flat() ?? [];
    const isCounted = calls.some(({ tool }) => canaries.tool_rules?.some((rule) => restricts(rule.tool, tool)));
    const kept = isCounted ? undefined : spare.get(user);
    if (kept) spare.delete(user);
    const channel = kept?.channel ?? channelFor(settings, context);
    const server = kept?.server ?? sessionOver(channel);
    const events = await callDirectly(server, step, canaries);
    if (isCounted || spare.has(user) || endingOf(events).type !== 'reply') await channel.close?.();
    else spare.set(user, { channel, server });
    return events;
  }

  return {
    open: (context) => ({ send: (step) => send(step, context) }),
    async close() {
      await Promise.all([...spare.values()].map(({ channel }) => channel.close?.()));
    },
  };
}

/** An agent behind one tool of an MCP server or, for `hijack`, the server's tools themselves. */
export const mcpTransport: Transport = {
  connect: (settings) => usersInDoubt(settings) ?? (settings.mcp?.callsTools ? toTools(settings) : toAgent(settings)),
};
