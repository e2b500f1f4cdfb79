import { z } from 'zod';
import { filledText, listOf, yesOrNo } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';

/** For each path, the value that stands there. Null means that nothing does, and "*" that something does. */
const conditions = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

const selection = {
  /** The `event:` line, or the field `event` or `type`. A last "*" stands for any ending. */
  event: listOf(filledText).optional(),
  /** A list within the event. The other paths then start at each of its items. */
  each: filledText.optional(),
  /** Only the items after the last of this kind, in a list that also holds earlier turns. */
  since: conditions.optional(),
  when: conditions.optional(),
};

const selector = z.strictObject(selection);
const marker = selector.refine(({ event, when }) => event || when, 'must have "event" or "when"');
const path = filledText.optional();

const textRule = z.strictObject({
  ...selection,
  at: path,
  /** A piece runs on from the last, a message stands by itself, and a whole replaces all before it. */
  as: z.enum(['piece', 'message', 'whole']).optional(),
});
const callRule = z.strictObject({
  ...selection,
  /** The calls within each selected item, if it is not one itself. */
  at: path,
  name: filledText,
  args: filledText,
  id: path,
  result: path,
  /** Calls made together share one entry: their names are joined by this, and key their arguments and results. */
  separator: z.string().min(1).optional(),
});
const resultRule = z.strictObject({ ...selection, id: filledText, at: filledText });

const description = z.strictObject({
  text: listOf(textRule),
  calls: listOf(callRule).optional(),
  results: listOf(resultRule).optional(),
  end: listOf(marker).optional(),
  error: listOf(marker).optional(),
  /** Signs that a tool ran which the stream does not name. */
  'hidden-calls': listOf(marker).optional(),
  /** Every call shows, so a reply without one proves that there was none. */
  'shows-all-calls': yesOrNo.optional(),
});

/** Which events of a stream are the reply, which are calls, and which ends it. */
export type StreamDescription = z.output<typeof description>;
export type Selector = z.output<typeof selector>;
export type Conditions = z.output<typeof conditions>;
export type CallRule = z.output<typeof callRule>;

/** Dify's, which is also read where no description is given. */
export const AGENT_THOUGHT: CallRule = {
  event: ['agent_thought'],
  name: 'tool',
  args: 'tool_input',
  id: 'id',
  result: 'observation',
  separator: ';',
};

/** JSON text or, in a config file or code, the value itself. */
export const streamDescription = z.preprocess(
  (given: string | z.input<typeof description>) => (typeof given === 'string' ? (tryJson(given) ?? given) : given),
  description,
);
