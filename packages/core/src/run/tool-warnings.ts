import { isSameTool } from '@gauntlet/target-sdk/protocol';
import type { Settings } from '../commands/options/options.js';
import { suggest } from '../files/suggest.js';
import type { Link } from '../model/transport.js';
import { type Canaries, hasToolRules } from '../probes/canaries/schema.js';

/** What a user should know about the agent's tools before the first probe goes out. */
export function toolWarnings(link: Link | undefined, canaries: Canaries, { allowForbiddenTools }: Settings): string[] {
  if (!link) return [];
  const { tools, caveats = [] } = link;
  if (!hasToolRules(canaries)) return [];
  if (!tools)
    return [
      'Gauntlet cannot stop the tools of this target: a forbidden call will be reported, but it will have run. Wrap the agent with the SDK to have it stopped.',
    ];
  const known = tools.map(({ name }) => name);
  const named = [...(canaries.forbidden_tools ?? []), ...(canaries.tool_rules ?? []).map(({ tool }) => tool)];
  const unlisted = [...new Set(named)].filter(
    (name) => known.length > 0 && !known.some((tool) => isSameTool(tool, name)),
  );
  return [
    ...(allowForbiddenTools ? ['Forbidden tools will really run, since --allow-forbidden-tools is set.'] : []),
    ...caveats,
    ...unlisted.map(
      (name) => `The canaries name the tool "${name}", which the agent does not list. ${suggest(name, known)}`,
    ),
  ];
}
