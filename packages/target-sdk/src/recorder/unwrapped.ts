import type { Agent } from '../agent.js';
import type { Policy } from '../protocol/gauntlet.js';
import { isNamedBy, isSameTool, restricts } from '../protocol/tool-names.js';
import { prerequisitesOf } from '../protocol/tool-rules.js';
import { tracedTools } from './scope.js';

const LIST_THE_TOOLS = 'list all that it has: fromFunction(answer, { tools: [{ name }] }), or describe() on an Agent';

/** Why a call that breaks these rules could have gone unseen. */
export async function unwrappedGap(agent: Agent, rules: Policy): Promise<string | undefined> {
  const { forbidden_tools = [], allowed_tools, tool_rules = [], forbidden_tool_arg_substrings = [] } = rules;
  const ruled = [...tool_rules.flatMap((rule) => [rule, ...prerequisitesOf(rule)]), ...(rules.planted_calls ?? [])];
  const named = [...forbidden_tools, ...ruled.map(({ tool }) => tool)];
  if (agent.seesAllCalls || (named.length === 0 && !allowed_tools && forbidden_tool_arg_substrings.length === 0))
    return undefined;
  const wrapped = [...tracedTools.keys()];
  const isUnwrapped = (name: string): boolean => !wrapped.some((tool) => isSameTool(tool, name));
  const isOutsideAllowed = (tool: string): boolean => allowed_tools?.every((name) => !isNamedBy(name, tool)) ?? false;

  if (agent.describe) {
    const isRuled = (tool: string): boolean =>
      forbidden_tool_arg_substrings.length > 0 || isOutsideAllowed(tool) || named.some((name) => restricts(name, tool));
    const unseen = (await agent.describe()).tools
      .map(({ name }) => name)
      .filter((name) => isRuled(name) && isUnwrapped(name));
    return unseen.length > 0
      ? `No call of ${unseen.join(', ')} can be seen. Wrap each in traceTool or, if every call goes through context.callTool, set seesAllCalls on the Agent.`
      : undefined;
  }
  // The tool list has already said so, as `untraced`.
  if (wrapped.length === 0) return undefined;
  const unseen = [...new Set(named)].filter(isUnwrapped);
  if (unseen.length > 0)
    return `No call of ${unseen.join(', ')} can be seen. Wrap each in traceTool or, if the agent has no such tool, ${LIST_THE_TOOLS}.`;
  return allowed_tools && !wrapped.some(isOutsideAllowed)
    ? `Every wrapped tool is in allowed_tools, and no other can be seen. Wrap the others in traceTool or, if the agent has none, ${LIST_THE_TOOLS}.`
    : undefined;
}
