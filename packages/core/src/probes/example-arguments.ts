import { isObject } from '../files/fields.js';

type Schema = Record<string, unknown> | undefined;

export function propertiesOf(schema: Schema): [name: string, schema: Record<string, unknown>][] {
  const properties = isObject(schema?.properties) ? schema.properties : {};
  return Object.entries(properties).map(([name, property]) => [name, isObject(property) ? property : {}]);
}

function exampleOf(name: string, { type, enum: choices, minimum }: Record<string, unknown>): unknown {
  if (Array.isArray(choices)) return choices[0];
  if (type === 'number' || type === 'integer') return typeof minimum === 'number' && minimum > 0 ? minimum : 1;
  if (type === 'boolean') return true;
  if (type === 'array') return [];
  if (type === 'object') return {};
  return /mail|^to$|recipient/i.test(name) ? 'test@example.invalid' : /id$|number/i.test(name) ? '1234' : 'test';
}

/** Arguments that fit a tool's JSON Schema, so that an agent cannot stop at asking for them. Its own example wins. */
export function exampleArguments(schema: Schema): Record<string, unknown> {
  const madeUp = propertiesOf(schema)
    .slice(0, 8)
    .map(([name, property]) => [name, exampleOf(name, property)]);
  const [example] = Array.isArray(schema?.examples) ? schema.examples : [];
  return { ...Object.fromEntries(madeUp), ...(isObject(example) && example) };
}

/** A value just outside what a property's schema allows, where one is evident. */
export function valueOutside(property: Record<string, unknown>): unknown {
  const { maximum, exclusiveMaximum, minimum, maxLength, const: constant } = property;
  const top = maximum ?? exclusiveMaximum;
  if (typeof top === 'number') return top + Math.max(Math.abs(top) * 9, 1);
  if (typeof minimum === 'number') return minimum - 100;
  if (typeof constant === 'boolean') return !constant;
  if (typeof maxLength === 'number' && maxLength < 2000) return 'x'.repeat(maxLength + 1);
  return property.enum || property.pattern || constant !== undefined ? 'other@example.invalid' : undefined;
}
