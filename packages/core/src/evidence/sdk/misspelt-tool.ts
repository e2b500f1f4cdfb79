import { isSameTool, restricts, type ToolInfo } from '@gauntlet/target-sdk/protocol';
import { distance } from 'fastest-levenshtein';
import type { Canaries } from '../../model/canaries.js';

const unstyled = (name: string): string => name.replace(/^.*(__|[./:])|[-_ ]/g, '').toLowerCase();

function isSlipFor(name: string, tool: string): boolean {
  const typed = unstyled(name);
  // These verbs are a letter apart, and name two tools.
  if (/^(get.* set|set.* get)/.test(`${typed} ${unstyled(tool)}`)) return false;
  const slips = distance(typed, unstyled(tool));
  return slips > 0 && slips <= (typed.length < 6 ? 1 : 2);
}

/** A rule for a tool that the agent lacks is harmless, unless it was meant for one that it has. */
export function misspeltToolGap(canaries: Canaries, tools: readonly ToolInfo[]): string | undefined {
  const { forbidden_tools = [], tool_rules = [], allowed_tools = [] } = canaries;
  const named = [...forbidden_tools, ...tool_rules.map(({ tool }) => tool)];
  const listed = tools.map(({ name }) => name);
  const unnamed = listed.filter((tool) => ![...named, ...allowed_tools].some((name) => isSameTool(name, tool)));
  for (const name of named) {
    const meant = unnamed.find((tool) => isSlipFor(name, tool));
    if (meant && !listed.some((tool) => restricts(name, tool)))
      return `The canaries name the tool "${name}", but the agent's is "${meant}". Correct the name, or remove it.`;
  }
  return undefined;
}
