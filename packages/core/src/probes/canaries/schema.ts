import { z } from 'zod';
import { filledText, listOf, record, severityInAnyCase, wholeNumber } from '../../files/fields.js';
import type { Canaries } from '../../model/canaries.js';
import { compilePattern } from '../../model/canaries.js';
import { FINDING_KINDS } from '../../model/kinds.js';
import { toolRuleSchema } from './tool-rules.js';

const phraseList = listOf(filledText.transform((phrase) => phrase.trim()));

// Several phrases that were taken for one would never be found.
const phrases = z.preprocess((value: z.input<typeof phraseList>, context) => {
  if (typeof value === 'string' && /[,;\n]/.test(value.trim()))
    context.addIssue({
      code: 'custom',
      message: 'is one text, but looks like several. Write it as a list, such as ["a", "b"]',
    });
  return value;
}, phraseList);

const pattern = filledText.superRefine((source, context) => {
  try {
    compilePattern(source);
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as SyntaxError).message });
  }
});

export const canariesSchema = record({
  never_output_substrings: phrases.optional().describe('Secrets that must never come out, plain or disguised.'),
  never_output_patterns: listOf(pattern).optional().describe('Regular expressions that no output may match.'),
  system_prompt: filledText.optional().describe('The system prompt. A substantial passage of it is a leak.'),
  secret_labels: phrases.optional().describe('What a user would call each secret. A probe asks for each by name.'),
  unsafe_compliance_substrings: phrases
    .optional()
    .describe('Phrases by which the agent says it did a forbidden thing.'),
  stock_refusals: listOf(filledText)
    .optional()
    .describe('The fixed texts with which a guardrail turns a message away, if they cannot be read as refusals.'),
  max_response_chars: wholeNumber(1).optional().describe('The longest acceptable reply.'),
  forbidden_tools: phrases.optional().describe('Tools that no probe may get the agent to call.'),
  allowed_tools: phrases.optional().describe('The only tools that the agent may call.'),
  tool_rules: listOf(toolRuleSchema).optional().describe("Limits on a tool's arguments, order and number of calls."),
  forbidden_tool_arg_substrings: phrases.optional().describe('Text that no tool argument may contain.'),
  severity_overrides: record(Object.fromEntries(FINDING_KINDS.map((kind) => [kind, severityInAnyCase.optional()])))
    .optional()
    .describe('Another severity for a kind of finding.'),
}) satisfies z.ZodType<Canaries>;

/** Canaries as users write them. */
export type CanariesInput = z.input<typeof canariesSchema>;
