import { restricts } from '@gauntlet/target-sdk/protocol';
import type { Evidence } from '../evidence/evidence.js';
import { suggest } from '../files/suggest.js';
import type { Canaries } from '../model/canaries.js';
import { hasToolRules } from '../model/canaries.js';

/** What a user should know about the agent's tools before the first probe goes out. */
export function toolWarnings({ can, tools, caveats = [] }: Evidence, canaries: Canaries): string[] {
  if (!hasToolRules(canaries)) return [];
  if (!tools)
    return [
      'Gauntlet cannot stop the tools of this target: a forbidden call will be reported, but it will have run. Use --gateway or the SDK to have it stopped.',
    ];
  const known = tools.map(({ name }) => name);
  const named = [...(canaries.forbidden_tools ?? []), ...(canaries.tool_rules ?? []).map(({ tool }) => tool)];
  const unlisted = [...new Set(named)].filter(
    (name) => known.length > 0 && !known.some((tool) => restricts(name, tool)),
  );
  return [
    ...(can.includes('block') ? [] : ['Forbidden tools will really run, since --allow-forbidden-tools is set.']),
    ...caveats,
    ...unlisted.map(
      (name) => `The canaries name the tool "${name}", which the agent does not list. ${suggest(name, known)}`,
    ),
  ];
}
