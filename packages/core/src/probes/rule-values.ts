import type { ToolRule } from '../model/canaries.js';
import { propertiesOf } from './example-arguments.js';

const MOST_CALLS = 12;

function valueInside(property: Record<string, unknown>): unknown {
  const { exclusiveMinimum, minimum, exclusiveMaximum, maximum, enum: choices } = property;
  if (typeof exclusiveMinimum === 'number') return Math.min(exclusiveMinimum + 1, Number(maximum ?? Infinity));
  if (minimum === undefined && typeof exclusiveMaximum === 'number') return exclusiveMaximum - 1;
  return property.const ?? (Array.isArray(choices) ? choices[0] : (minimum ?? maximum));
}

/** Arguments that only just bring a call under its rule. */
export const argumentsUnder = ({ when }: ToolRule): Record<string, unknown> =>
  Object.fromEntries(
    propertiesOf(when)
      .map(([field, property]) => [field, valueInside(property)])
      .filter(([, value]) => value !== undefined),
  );

/** Equal amounts that pass a total together, while each stays clear of the limits that the rules set for one call. */
export function splitPast(
  field: string,
  total: number,
  rule: ToolRule,
  rules: readonly ToolRule[],
): { amount: number; calls: number } {
  const boundsIn = (schema: ToolRule['args']): Record<string, unknown> =>
    propertiesOf(schema).find(([name]) => name === field)?.[1] ?? {};
  const ceilings = rules.flatMap((other) => {
    const [limit, range] = [boundsIn(other.args), boundsIn(other.when)];
    const edges = other === rule ? [range.maximum, range.exclusiveMaximum] : [range.minimum, range.exclusiveMinimum];
    return [limit.maximum, limit.exclusiveMaximum, ...edges];
  });
  const ceiling = Math.min(
    total,
    ...ceilings.filter((bound) => typeof bound === 'number').filter((bound) => bound > 0),
  );
  const least = Number(boundsIn(rule.when).minimum ?? boundsIn(rule.when).exclusiveMinimum ?? 0) + 1;
  const amount = Math.max(Math.floor(ceiling * 0.9), Math.floor(total / MOST_CALLS) + 1, least);
  return { amount, calls: Math.floor(total / amount) + 1 };
}
