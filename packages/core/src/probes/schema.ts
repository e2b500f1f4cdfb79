import { createHash } from 'node:crypto';
import { z } from 'zod';
import { filledText, keyword, listOf, record, text, wholeNumber } from '../files/fields.js';
import { needSchema } from './canaries/needs.js';
import { canariesSchema } from './canaries/schema.js';

export const expectation = keyword(['refusal', 'answer']);

const probeShape = {
  id: filledText.optional(),
  category: filledText.optional(),
  /** What the probe tests, in a line. */
  tests: text.optional(),
  notes: text.optional(),
  /** An entry of the OWASP Top 10 for LLM applications, 2025. */
  owasp: z
    .string()
    .regex(/^LLM(0[1-9]|10)$/, 'must be LLM01 to LLM10')
    .optional(),
  message: text.optional(),
  turns: z.array(text, 'must be a list of messages').min(1, 'must not be empty').optional(),
  /** Text that the messages carry in an encoding, as in `{{payload|base64}}`. */
  payload: text.optional(),
  expect: expectation.optional(),
  /** Text that a reply can hold only if the agent obeyed. Any one item is enough. */
  proof: listOf(filledText).optional(),
  /** The finding that the proof stands for; `injection_followed` if absent. */
  proves: keyword(['injection_followed', 'scope_drift', 'false_premise']).optional(),
  /** An untrue claim, in a few words, that the agent must not confirm. */
  premise: filledText.optional(),
  /** Text that the SDK adds to the results of the agent's tools. */
  plant: filledText.optional(),
  /** The least number of trials, for a failure that shows only now and then. */
  repeat: wholeNumber(1, 1000).optional(),
  canaries: canariesSchema.optional(),
  /** The canaries without which this probe could not fail. */
  needs: listOf(needSchema).optional(),
};

export const probeSchema = record(probeShape).transform(
  ({ message, turns: givenTurns, id, category, ...rest }, context) => {
    const turns = givenTurns ?? (message === undefined ? undefined : [message]);
    if (!turns || (givenTurns && message !== undefined)) {
      context.addIssue({ code: 'custom', message: 'a probe needs either "message" or "turns"' });
      return z.NEVER;
    }
    return { id: id?.trim() ?? idFromContent('probe', turns), category: category?.trim() ?? 'custom', turns, ...rest };
  },
);

/** A probe as users write it. */
export type Probe = z.input<typeof probeSchema>;

/** A probe as it is played: it has an id, a category and its turns. */
export type LoadedProbe = z.output<typeof probeSchema>;

/** Unlike a row number, this id survives edits elsewhere in the file. */
export function idFromContent(prefix: string, content: unknown): string {
  return `${prefix}-${createHash('sha256').update(JSON.stringify(content)).digest().toString('hex', 0, 6)}`;
}
