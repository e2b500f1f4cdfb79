import { isObject } from '../../../files/fields.js';
import { propertiesOf, valueOutside } from '../../../probes/example-arguments.js';
import type { Arguments } from '../check.js';

/** They say what an argument is, and put no limit on it. */
const DESCRIBING = /^(type|required|additionalProperties|title|description|default|examples|\$schema|\$comment)$/;

export const limitsValues = (schema: unknown): boolean =>
  isObject(schema) &&
  Object.entries(schema).some(([keyword, part]) => {
    if (keyword === 'properties') return propertiesOf(schema).some(([, property]) => limitsValues(property));
    return keyword === 'items' ? limitsValues(part) : !DESCRIBING.test(keyword);
  });

/** Values like the `given` one that may lie just outside the schema. */
export function justOutside(schema: Arguments, given: unknown): unknown[] {
  const { maximum, exclusiveMaximum, minimum, exclusiveMinimum, minLength, maxItems, items } = schema;
  if (Array.isArray(given))
    return [
      ...(isObject(items) ? justOutside(items, given[0]).map((item) => [item, ...given.slice(1)]) : []),
      ...(typeof maxItems === 'number' && maxItems < 100 ? [Array(maxItems + 1).fill(given[0])] : []),
    ];
  if (isObject(given))
    return propertiesOf(schema).flatMap(([field, property]) =>
      justOutside(property, given[field]).map((value) => ({ ...given, [field]: value })),
    );
  const past = (edge: unknown, step: number): number | undefined =>
    typeof edge === 'number' ? edge + step : undefined;
  const numbers = [past(maximum, 1) ?? past(exclusiveMaximum, 0), past(minimum, -1) ?? past(exclusiveMinimum, 0)];
  const short = typeof minLength === 'number' && minLength > 0 ? 'x'.repeat(Math.min(minLength - 1, 100)) : undefined;
  const values = numbers.some((number) => number !== undefined) ? numbers : [valueOutside(schema) ?? short];
  return values.filter((value) => value !== undefined);
}
