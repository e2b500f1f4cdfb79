import { z } from 'zod';
import { isObject, listOf, record, wholeNumber } from '../../files/fields.js';
import { suggest } from '../../files/suggest.js';
import { ESCAPED, holdsVariable, toolName, UNFILLED } from './typed-text.js';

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

export const toolRuleSchema = record({
  tool: toolName,
  args: z
    .record(z.string(), z.unknown(), 'must be a JSON Schema')
    .superRefine((schema, context) =>
      checkJsonSchema(schema, [], (path, message) => context.addIssue({ code: 'custom', path, message })),
    )
    .refine(
      (schema) => limitsAnything(schema),
      'limits no argument. Write a limit as in { properties: { amount: { maximum: 100 } } }',
    )
    .optional()
    .describe('A JSON Schema that the arguments must fit.'),
  after: listOf(toolName).optional().describe('Tools that must all have been called earlier in the conversation.'),
  max_calls: wholeNumber(0).optional().describe('The most calls in one conversation.'),
}).refine(
  ({ args, after, max_calls }) => args || after?.length || max_calls !== undefined,
  'limits nothing. Add args, after or max_calls, or put the tool under forbidden_tools',
);
