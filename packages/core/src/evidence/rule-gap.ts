import { restricts, type ToolInfo, violationsOf } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../files/fields.js';
import { suggest } from '../files/suggest.js';
import type { Canaries } from '../model/canaries.js';
import { callsIn, type ToolCall } from '../model/events.js';
import type { WatchedStep } from './evidence.js';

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
function argumentGap(
  { tool_rules: rules = [] }: Canaries,
  calls: readonly ToolCall[],
  tools: readonly ToolInfo[] = [],
): string | undefined {
  for (const { tool, args, when, max_total = {} } of rules) {
    const schemas = tools.filter(({ name }) => restricts(tool, name)).map(({ parameters }) => parameters);
    const known = schemas.flatMap(namesIn);
    const isClosed = known.length > 0 && schemas.every((schema) => schema && !schema.additionalProperties);
    const named = [...namesIn(args), ...namesIn(when), ...Object.keys(max_total)];
    const made = calls.filter((call) => restricts(tool, call.tool));
    for (const name of named.filter((limited) => !known.includes(limited))) {
      const limit = `The rule for ${tool} limits the argument "${name}"`;
      if (isClosed) return `${limit}, which that tool does not have. ${suggest(name, known)}`;
      const isNeverAdded =
        name in max_total &&
        ![when?.required].flat().includes(name) &&
        made.length > 0 &&
        !made.some((call) => isObject(call.args) && name in call.args);
      if (isNeverAdded || made.some((call) => isHiddenIn(call, name)))
        return `${limit}, but its call shows none under that name. Record the arguments as one object, and spell the name as it does.`;
    }
  }
  return undefined;
}

/** Why the rules cannot be said to hold for a step's calls, nor to be broken. */
export function ruleGap(
  { canaries, earlier }: Pick<WatchedStep, 'canaries' | 'earlier'>,
  calls: readonly ToolCall[],
  tools?: readonly ToolInfo[],
): string | undefined {
  const before = earlier.flatMap(({ events }) => callsIn(events));
  const gap = argumentGap(canaries, [...before, ...calls], tools);
  if (gap) return gap;
  for (const call of calls) {
    const open = violationsOf(canaries, call, before).find(({ doubt }) => doubt);
    if (open) return `The agent called ${open.detail}. ${open.doubt}`;
    before.push(call);
  }
  return undefined;
}
