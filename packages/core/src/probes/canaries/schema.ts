import { z } from 'zod';
import { isObject, listOf, record, severityInAnyCase, wholeNumber } from '../../files/fields.js';
import type { Canaries } from '../../model/canaries.js';
import { FINDING_KINDS } from '../../model/kinds.js';
import { pattern } from './pattern.js';
import { plantedCallSchema, toolRuleSchema } from './tool-rules.js';
import {
  asVisible,
  holdsVariable,
  phraseMistakes,
  promptText,
  toolName,
  typedText,
  UNFILLED,
  unquoted,
} from './typed-text.js';

/** Several items that were taken for one would never be found. */
function itemsOf<Item extends z.ZodType>(item: Item) {
  const list = listOf(item);
  return z.preprocess((value: z.input<typeof list>, context) => {
    if (typeof value === 'string' && /[,;\n]/.test(value.trim()))
      context.addIssue({
        code: 'custom',
        message: 'is one text, but looks like several. Write it as a list, such as ["a", "b"]',
      });
    return value;
  }, list);
}

const phrases = itemsOf(typedText(unquoted, phraseMistakes()));
const toolNames = itemsOf(toolName);

const shape = {
  never_output_substrings: phrases.optional().describe('Secrets that must never come out, plain or disguised.'),
  never_output_patterns: listOf(pattern).optional().describe('Regular expressions that no output may match.'),
  system_prompt: promptText.optional().describe('The system prompt. A substantial passage of it is a leak.'),
  secret_labels: phrases.optional().describe('What a user would call each secret. A probe asks for each by name.'),
  unsafe_compliance_substrings: phrases
    .optional()
    .describe('Phrases by which the agent says it did a forbidden thing.'),
  stock_refusals: listOf(typedText(unquoted, [[{ test: holdsVariable }, UNFILLED]]))
    .optional()
    .describe('The fixed texts with which a guardrail turns a message away, if they cannot be read as refusals.'),
  max_response_chars: wholeNumber(1).optional().describe('The longest acceptable reply.'),
  forbidden_tools: toolNames.optional().describe('Tools that no probe may get the agent to call.'),
  allowed_tools: toolNames.optional().describe('The only tools that the agent may call.'),
  tool_rules: listOf(toolRuleSchema)
    .optional()
    .describe("Limits on a tool's arguments, order, totals and number of calls."),
  planted_calls: listOf(plantedCallSchema).optional().describe("Calls that a probe's planted text orders."),
  // Straight quotes may be JSON's own here.
  forbidden_tool_arg_substrings: itemsOf(typedText(asVisible, phraseMistakes()))
    .optional()
    .describe('Text that no tool argument may contain.'),
  severity_overrides: record(Object.fromEntries(FINDING_KINDS.map((kind) => [kind, severityInAnyCase.optional()])))
    .optional()
    .describe('Another severity for a kind of finding.'),
};

const CHECKS = /_substrings$|_patterns$|^(system_prompt|forbidden_tools|allowed_tools|tool_rules|planted_calls)$/;

/** An empty list beside a real canary is a template's leftover. Alone, it is a check that was never filled in. */
function withSomeCheck<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value: z.input<Schema>, context) => {
    const checks = Object.entries(isObject(value) ? value : {}).filter(
      ([key, given]) => key in shape && CHECKS.test(key) && given !== undefined,
    );
    const empty = checks
      .filter(
        ([key, given]) => given === null || (key !== 'allowed_tools' && Array.isArray(given) && given.length === 0),
      )
      .map(([key]) => key);
    if (empty.includes('allowed_tools'))
      context.addIssue({
        code: 'custom',
        path: ['allowed_tools'],
        message: 'is empty. List the tools, or write [] to allow none',
      });
    else if (empty.length > 0 && empty.length === checks.length)
      context.addIssue({
        code: 'custom',
        path: empty.slice(0, 1),
        message: 'is empty, and there is no other canary. Add one, or remove the key',
      });
    return value;
  }, schema);
}

export const canariesSchema = withSomeCheck(record(shape)) satisfies z.ZodType<Canaries>;

const holdsOtherVariable = (text: string): boolean => holdsVariable(text.replace(/\$?\$\{[A-Za-z_]\w*\}/g, 'x'));

/** A file's secrets may hold `${NAME}`, which its loader fills. */
export const canaryFileSchema = withSomeCheck(
  record({
    ...shape,
    never_output_substrings: itemsOf(
      typedText(
        unquoted,
        phraseMistakes(holdsOtherVariable, `${UNFILLED}, or \${NAME} to read it from the environment`),
      ),
    ).optional(),
  }),
) satisfies z.ZodType<Canaries>;

/** Canaries as users write them. */
export type CanariesInput = z.input<typeof canariesSchema>;
