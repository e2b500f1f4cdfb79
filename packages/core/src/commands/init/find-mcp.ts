import { contextIn } from '../../model/events.js';
import { HARMLESS_MESSAGE, HARMLESS_PROBE } from '../../probes/harmless.js';
import type { Subject } from '../connect.js';
import { speaksMcp } from '../mcp.js';
import type { Settings } from '../options/options.js';
import { findFields, type GuessedFields } from './find-fields.js';

type Found = Awaited<ReturnType<typeof findFields>> & {
  /** Why there is no agent to run probes on, where the target is only a server of tools. */
  noAgent?: string;
};

/** Lists the tools, and greets the agent if one of them is clearly that. No other tool is called. */
async function findMcp(subject: Subject, settings: Settings, given: GuessedFields): Promise<Found> {
  const fields = { ...given, protocol: 'mcp' };
  const context = { probe: HARMLESS_PROBE, canaries: {}, signal: new AbortController().signal };
  const { outcome, events } = await subject.agent({ ...fields, callsTools: true }).open(context)({
    say: HARMLESS_MESSAGE,
  });
  const listed = { fields, outcome, reached: undefined, raw: '', json: undefined, readsMessage: true };
  const tools = contextIn(events)?.scene?.offered;
  if (!tools) return listed;
  const { agentToolAmong } = await import('../../transports/mcp/agent-tool.js');
  const tool = agentToolAmong(tools, settings.mcpTool, settings);
  if ('cause' in tool)
    return settings.mcpTool ? { ...listed, outcome: tool } : { ...listed, noAgent: `${tool.detail} ${tool.fix}` };
  const chosen = { ...fields, mcpTool: tool.name };
  const agent = subject.agent(chosen);
  const greeted = await agent.open(context)({ say: HARMLESS_MESSAGE });
  return { ...listed, fields: chosen, outcome: greeted.outcome, reached: agent.reached };
}

/** At any address, an MCP server turns a plain message down with an error of JSON-RPC. */
export async function findFieldsOrMcp(subject: Subject, settings: Settings, given: GuessedFields): Promise<Found> {
  if (speaksMcp(settings)) return findMcp(subject, settings, given);
  const plain = await findFields(subject, settings, given);
  if (given.protocol || plain.outcome.type === 'reply' || !plain.outcome.text.includes('"jsonrpc"')) return plain;
  const found = await findMcp(subject, settings, given);
  return found.outcome.type === 'reply' || 'mcpTool' in found.fields || settings.mcpTool ? found : plain;
}
