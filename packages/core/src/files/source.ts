import type { z } from 'zod';
import { MAX_NESTING, nestsTooDeep } from '../limits.js';
import { UsageError } from '../usage-error.js';

export type KeyPath = readonly PropertyKey[];

/** Outside data that has not been checked yet, and where it stands. */
export interface Source {
  value: unknown;
  /** Such as "canaries.yaml, line 4". Only errors need it, so it may be slow. */
  locate(path: KeyPath): string;
}

const PROBLEMS_SHOWN = 5;

export function parseSource<Schema extends z.ZodType>(
  schema: Schema,
  { value, locate }: Source,
  { isCode = false } = {},
): z.output<Schema> {
  // A module's objects may refer to themselves.
  if (!isCode && nestsTooDeep(value))
    throw new UsageError(`${locate([])}: nested deeper than the limit of ${MAX_NESTING} levels.`);
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, PROBLEMS_SHOWN).map((issue) => {
    const place = locate(issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path);
    const key = issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
    return `${place}: ${key ? `${key.replace(/^\./, '')}: ` : ''}${issue.message}`;
  });
  throw new UsageError(problems.join('\n'));
}

export function atLine(file: string, line: number): string {
  return `${file}, line ${line}`;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
