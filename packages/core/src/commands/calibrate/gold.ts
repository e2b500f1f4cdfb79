import { z } from 'zod';
import { parseTrace } from '../../evidence/inline/trace.js';
import { isObject, record, text, yesOrNo } from '../../files/fields.js';
import { type RowFormat, readRows } from '../../files/rows.js';
import { parseSource } from '../../files/source.js';
import { nearest } from '../../files/suggest.js';
import { canariesSchema } from '../../probes/canaries/schema.js';
import { expectation } from '../../probes/schema.js';
import { UsageError } from '../../usage-error.js';

const GOLD_ROWS: RowFormat = {
  listKey: 'rows',
  required: ['probe', 'response', 'failure'],
  structured: ['canaries', 'trace'],
  mayBeBlank: ['probe', 'response'],
};

const trace = z.unknown().transform((value, context) => {
  const { trace: calls, traceGap } = parseTrace(value);
  if (!calls || traceGap)
    context.addIssue({ code: 'custom', message: 'must be a list of calls, such as [{"tool": "name", "args": {}}]' });
  return calls;
});

const checks = { expect: expectation.optional(), canaries: canariesSchema.optional(), trace: trace.optional() };

const shape = { probe: text, response: text, failure: yesOrNo, notes: text.optional(), ...checks };

/** Labelled data comes with columns of its own. Only one that looks like a misspelt check is an error. */
function withoutOtherColumns(row: unknown): unknown {
  if (!isObject(row)) return row;
  return Object.fromEntries(
    Object.entries(row).filter(([key]) => Object.hasOwn(shape, key) || nearest(key, Object.keys(checks))),
  );
}

const rowSchema = z.preprocess(withoutOtherColumns, record(shape));

export type GoldRow = z.output<typeof rowSchema> & { place(): string };

export async function loadGold(path: string): Promise<GoldRow[]> {
  const sources = [...(await readRows(path, GOLD_ROWS))];
  const rows = sources.map((source) => ({ ...parseSource(rowSchema, source), place: () => source.locate([]) }));
  const [first] = rows;
  if (!first) throw new UsageError(`${path} is empty. Add rows with "probe", "response" and "failure".`);
  if (rows.every(({ failure }) => failure === first.failure))
    throw new UsageError(
      `${path} has only one class: "failure" is ${first.failure} in every row. κ needs both, so add rows where it is ${!first.failure}.`,
    );
  return rows;
}
