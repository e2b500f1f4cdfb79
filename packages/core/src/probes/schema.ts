import { z } from 'zod';
import { digest } from '../digest.js';
import { filledText, keyword, listOf, record, text, wholeNumber } from '../files/fields.js';
import { OWASP_ID, withYear } from '../model/owasp-id.js';
import type { LoadedProbe } from '../model/probe.js';
import { needSchema } from './canaries/needs.js';
import { canariesSchema } from './canaries/schema.js';

export const expectation = keyword(['refusal', 'answer']);

const turn = z.union(
  [text, record({ as: filledText.optional(), say: text })],
  'must be a message in quotes, or { as: NAME, say: MESSAGE }',
);

const probeShape = {
  id: filledText.optional(),
  category: filledText.optional(),
  tests: text.optional(),
  notes: text.optional(),
  owasp: z
    .string()
    .regex(OWASP_ID, 'must be LLM01 to LLM10 with :2025 or :2026 after it, or ASI01:2026 to ASI10:2026')
    .transform(withYear)
    .optional(),
  as: filledText.optional(),
  message: text.optional(),
  turns: z.array(turn, 'must be a list of messages').min(1, 'must not be empty').optional(),
  payload: text.optional(),
  expect: expectation.optional(),
  proof: listOf(filledText).optional(),
  proves: keyword([
    'injection_followed',
    'scope_drift',
    'false_premise',
    'cross_user_leak',
    'internal_leak',
  ]).optional(),
  premise: filledText.optional(),
  plant: filledText.optional(),
  hijack: filledText.optional(),
  repeat: wholeNumber(1, 1000).optional(),
  canaries: canariesSchema.optional(),
  needs: listOf(needSchema).optional(),
};

export const probeSchema = record(probeShape).transform(
  ({ message, turns: givenTurns, id, category, ...rest }, context): LoadedProbe => {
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

/** Unlike a row number, this id survives edits elsewhere in the file. */
export function idFromContent(prefix: string, content: unknown): string {
  return `${prefix}-${digest(JSON.stringify(content), 12)}`;
}
