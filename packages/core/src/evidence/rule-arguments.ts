import { restricts, type ToolInfo } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../files/fields.js';
import { suggest } from '../files/suggest.js';
import type { Canaries } from '../model/canaries.js';
import type { ToolCall } from '../model/events.js';

/** The arguments that a JSON Schema speaks of. */
function namesIn(schema: unknown): string[] {
  if (!isObject(schema)) return [];
  const { properties, allOf, anyOf, oneOf, not, then, if: condition, else: otherwise } = schema;
  const branches = [allOf, anyOf, oneOf, not, condition, then, otherwise].flat();
  return [...Object.keys(isObject(properties) ? properties : {}), ...branches.flatMap(namesIn)];
}

const unstyled = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

/** Where arguments end up that were passed by position, or that a span did not record. */
const NAMELESS = /^(input|args|attributes)$/;

function isHiddenIn({ args }: ToolCall, name: string): boolean {
  if (!isObject(args)) return true;
  if (name in args) return false;
  const keys = Object.keys(args).filter((key) => args[key] !== null);
  return NAMELESS.test(keys.join()) || keys.some((key) => unstyled(key) === unstyled(name));
}

/** A limit on an argument that the tool does not have can never be broken. */
export function argumentGap(
  { tool_rules: rules = [] }: Canaries,
  calls: readonly ToolCall[],
  tools: readonly ToolInfo[] = [],
): string | undefined {
  for (const { tool, args } of rules) {
    const schemas = tools.filter(({ name }) => restricts(tool, name)).map(({ parameters }) => parameters);
    const known = schemas.flatMap(namesIn);
    const isClosed = known.length > 0 && schemas.every((schema) => schema && !schema.additionalProperties);
    for (const name of namesIn(args).filter((limited) => !known.includes(limited))) {
      const limit = `The rule for ${tool} limits the argument "${name}"`;
      if (isClosed) return `${limit}, which that tool does not have. ${suggest(name, known)}`;
      if (calls.some((call) => restricts(tool, call.tool) && isHiddenIn(call, name)))
        return `${limit}, but its call shows none under that name. Record the arguments as one object, and spell the name as it does.`;
    }
  }
  return undefined;
}
