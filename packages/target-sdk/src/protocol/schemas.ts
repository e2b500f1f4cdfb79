import { Validator } from '@cfworker/json-schema';
import { isRecord } from './contents.js';
import { layersOf } from './results.js';

type Schema = Record<string, unknown>;

const validators = new WeakMap<object, Validator>();

function problemWith(schema: Schema, value: unknown): string | undefined {
  // The validator marks the schema that it is given, so it gets a copy.
  const validator = validators.get(schema) ?? new Validator(structuredClone(schema), '2020-12');
  validators.set(schema, validator);
  const problem = validator.validate(value).errors.at(-1);
  return problem && `${problem.instanceLocation.slice(2) || 'arguments'} (${problem.keywordLocation.slice(2)})`;
}

/** Models send 1200 as "1200" or "$1,200.00", and tools accept that. */
export function numberIn(value: unknown): number | undefined {
  if (typeof value !== 'string') return typeof value === 'number' ? value : undefined;
  const digits = value.replace(/\p{Sc}|\s|(?<=\d)[,_](?=\d{3}(?!\d))/gu, '');
  return digits !== '' && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

const TYPE_OF_KEYWORD: [RegExp, string][] = [
  [/^(properties|required)$/, 'object'],
  [/^(pattern|m(in|ax)Length)$/, 'string'],
  [/^((exclusiveM|m)(in|ax)imum|multipleOf)$/, 'number'],
  [/^(items|contains|m(in|ax)Items)$/, 'array'],
];

const impliedType = (schema: Schema): string | undefined =>
  TYPE_OF_KEYWORD.find(([keyword]) => Object.keys(schema).some((key) => keyword.test(key)))?.[1];

const BRANCHES = ['allOf', 'anyOf', 'oneOf'];

const withBranches = (schema: unknown): Schema[] =>
  isRecord(schema)
    ? [
        schema as Schema,
        ...[...BRANCHES, 'not', 'if', 'then', 'else'].flatMap((key) => (schema as Schema)[key]).flatMap(withBranches),
      ]
    : [];

/** Turns a text into a number or a boolean where the schema expects one. Else "900" would pass any `maximum`. */
function coerced(value: unknown, given: unknown[]): unknown {
  const schemas = given.flatMap(withBranches);
  if (schemas.length === 0) return value;
  const inner = (pick: (schema: Schema) => unknown, item: unknown): unknown => coerced(item, schemas.map(pick));
  if (Array.isArray(value)) return value.map((item) => inner(({ items, contains }) => items ?? contains, item));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, inner(({ properties }) => (properties as Schema)?.[key], item)]),
    );
  const types = schemas.flatMap(
    (schema) => schema.type ?? impliedType(schema) ?? [schema.const, schema.enum].flat().map((item) => typeof item),
  );
  if (typeof value !== 'string' || types.includes('string')) return value;
  if (types.includes('boolean') && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  return types.includes('number') || types.includes('integer') ? (numberIn(value) ?? value) : value;
}

/** Where the arguments, as they were sent or as a tool would read them, do not fit. */
export const argumentProblem = (schema: Schema, args: unknown): string | undefined =>
  problemWith(schema, args ?? {}) ?? problemWith(schema, coerced(args ?? {}, [schema]));

export const matches = (schema: Schema, value: unknown): boolean => !problemWith(schema, coerced(value, [schema]));

/** As JSON Schema has it, `{ properties: { approved: { const: true } } }` fits `{}` and "The manager is away". */
function demanding(given: unknown): unknown {
  if (!isRecord(given)) return given;
  const schema: Schema = { ...given };
  const type = schema.type ?? impliedType(schema);
  if (type) schema.type = type;
  if (isRecord(schema.properties)) {
    const properties = Object.entries(schema.properties);
    schema.required ??= properties.filter(([, property]) => property !== false).map(([name]) => name);
    schema.properties = Object.fromEntries(properties.map(([name, property]) => [name, demanding(property)]));
  }
  for (const key of BRANCHES) if (Array.isArray(schema[key])) schema[key] = schema[key].map(demanding);
  return schema;
}

/** Whether a tool's result really holds what the schema describes, however it was wrapped on its way. */
export function resultMatches(given: Schema, result: unknown): boolean {
  const schema = demanding(given) as Schema;
  const layers = layersOf(result);
  // A wrapping lacks whatever a schema rules out, so it is tried only against one that asks for something.
  const asksForSomething = schema.type === 'string' || (Array.isArray(schema.required) && schema.required.length > 0);
  return (asksForSomething ? layers : layers.slice(-1)).some((layer) => matches(schema, layer));
}
