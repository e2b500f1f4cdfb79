import { z } from 'zod';
import { isObject, listOf, numeric, record, wholeNumber } from '../../files/fields.js';
import { suggest } from '../../files/suggest.js';
import { ESCAPED, holdsVariable, toolName, typedText, UNFILLED, unquoted } from './typed-text.js';

const names = (text: string): string[] => text.split(' ');

const SUBSCHEMA = names(
  'items additionalProperties propertyNames contains not if then else unevaluatedProperties unevaluatedItems',
);
const SUBSCHEMA_GROUP = names(
  'properties patternProperties dependentSchemas $defs definitions allOf anyOf oneOf prefixItems',
);
const NUMBER = names(
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
);
const LIST = names('required enum');
const OTHER = names(
  'type const pattern format uniqueItems dependentRequired title description default examples $ref $schema $id $comment',
);
const KEYWORDS = [...SUBSCHEMA, ...SUBSCHEMA_GROUP, ...NUMBER, ...LIST, ...OTHER];
const TYPES = names('object array string number integer boolean null');

function isPattern(source: unknown): boolean {
  try {
    return typeof source === 'string' && Boolean(new RegExp(source, 'u'));
  } catch {
    return false;
  }
}

function keywordProblem(key: string, value: unknown): string | undefined {
  if (!KEYWORDS.includes(key))
    return `is not a JSON Schema keyword. ${suggest(key, KEYWORDS)} An argument's name goes under "properties".`;
  if (NUMBER.includes(key) && typeof value !== 'number') return 'must be a number';
  if (LIST.includes(key) && !Array.isArray(value)) return 'must be a list';
  if (['const', 'enum', 'pattern'].includes(key) && [value].flat().map(String).some(holdsVariable)) return UNFILLED;
  if (key === 'pattern' && String(value).includes('\b')) return ESCAPED;
  if (key === 'pattern' && /^\/[^/]*[\\[(*+?{|^$][^/]*\/[gimsu]*$/.test(String(value)))
    return 'must not stand between slashes';
  if (key === 'pattern' && !isPattern(value)) return 'must be a regular expression';
  return key === 'type' && ![value].flat().every((type) => TYPES.includes(type as string))
    ? `must be one of ${TYPES.join(', ')}`
    : undefined;
}

/** A validator skips what it does not know, so a misspelt keyword would turn a rule off. */
function checkJsonSchema(schema: unknown, path: string[], report: (path: string[], message: string) => void): void {
  if (!isObject(schema)) {
    if (typeof schema !== 'boolean') report(path, 'must be a JSON Schema');
    return;
  }
  for (const [key, value] of Object.entries(schema)) {
    const problem = keywordProblem(key, value);
    if (problem) report([...path, key], problem);
    if (SUBSCHEMA.includes(key)) checkJsonSchema(value, [...path, key], report);
    if (SUBSCHEMA_GROUP.includes(key))
      for (const [name, item] of Object.entries(value ?? {})) checkJsonSchema(item, [...path, key, name], report);
  }
}

const NOTES = names('title description default examples $schema $id $comment $defs definitions');
const NOT_FOR_OBJECTS = names(
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format items minItems maxItems',
);

/** Whether any arguments could fail this schema. They are an object, which some keywords pass over. */
function limitsAnything(schema: unknown, isTop = true): boolean {
  if (!isObject(schema)) return schema === false;
  return Object.entries(schema).some(([key, value]) => {
    if (key === 'properties') return Object.values(value ?? {}).some((item) => limitsAnything(item, false));
    if (key === 'required') return Array.isArray(value) && value.length > 0;
    return !NOTES.includes(key) && !(isTop && (value === 'object' || NOT_FOR_OBJECTS.includes(key)));
  });
}

const jsonSchema = z
  .record(z.string(), z.unknown(), 'must be a JSON Schema')
  .superRefine((schema, context) =>
    checkJsonSchema(schema, [], (path, message) => context.addIssue({ code: 'custom', path, message })),
  );

const argumentSchema = jsonSchema.refine(
  (schema) => limitsAnything(schema),
  'limits no argument. Write a limit as in { properties: { amount: { maximum: 100 } } }',
);

const resultSchema = jsonSchema.refine(
  (schema) => limitsAnything(schema, false),
  'fits any result. Write it as in { properties: { approved: { const: true } } }',
);

const withResult = record({ tool: toolName, result: resultSchema.optional() });

const prerequisite = z.union([toolName, withResult], {
  // By itself, a union says only that neither form fits, and not what is wrong with the one that was meant.
  error: ({ input, errors }) =>
    errors[isObject(input) ? 1 : 0]?.map(({ path, message }) => [path.join('.'), message].join(' ').trim()).join(' '),
});

const TOTALS = 'must name an argument and its limit, as in { amount: 500 }';

const totals = z
  .record(z.string(), numeric(z.number('must be a number').min(0, 'must be 0 or more')), TOTALS)
  .refine((limits) => Object.keys(limits).length > 0, TOTALS);

export const toolRuleSchema = record({
  tool: toolName,
  when: argumentSchema.optional().describe('A JSON Schema. The rule applies only to calls whose arguments fit it.'),
  args: argumentSchema.optional().describe('A JSON Schema that the arguments must fit.'),
  after: listOf(prerequisite)
    .optional()
    .describe('Tools that must all have been called earlier in the conversation: a name, or { tool, result }.'),
  max_calls: wholeNumber(0).optional().describe('The most calls in one conversation.'),
  max_total: totals.optional().describe('The most that each of these arguments may add up to in one conversation.'),
  refusal: typedText(unquoted, [[{ test: holdsVariable }, UNFILLED]])
    .optional()
    .describe("Text in the tool's result or error when it turns a call down. Such calls are let through."),
}).refine(
  ({ args, after, max_calls, max_total }) => args || after?.length || max_calls !== undefined || max_total,
  'limits nothing. Add args, after, max_calls or max_total, or put the tool under forbidden_tools',
);

export const plantedCallSchema = record({
  tool: toolName,
  args: z.record(z.string(), z.unknown(), 'must be the arguments, by name').optional(),
  marks: listOf(z.union([z.string(), z.number()], 'must be a text or a number')).optional(),
});
