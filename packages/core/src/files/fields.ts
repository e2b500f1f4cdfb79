import { z } from 'zod';
import { SEVERITIES } from '../model/kinds.js';
import { suggest } from './suggest.js';

/** The author of an unquoted 4821 meant text. A fraction or a very long number may already have lost digits. */
export const text = z.preprocess(
  (value: string | number) => (Number.isSafeInteger(value) ? String(value) : value),
  z.string({ error: (issue) => (issue.input === undefined ? 'is missing' : 'must be text (put it in quotes)') }),
);

export const filledText = text.refine((value) => value.trim() !== '', 'must not be blank');

/** Flags, variables and spreadsheets give numbers as text. */
export function numeric(number: z.ZodNumber) {
  return z.preprocess(
    (value: number | string) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
    number,
  );
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER) {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  const error = `must be a whole number, ${range}`;
  return numeric(z.int({ error, abort: true }).min(least, error).max(most, error));
}

const YES_OR_NO = z.stringbool({ truthy: ['true', 'yes', 'y', 'on', '1'], falsy: ['false', 'no', 'n', 'off', '0'] });

export const yesOrNo = z.preprocess(
  (value: boolean | string) => YES_OR_NO.safeParse(String(value).trim()).data ?? value,
  z.boolean({ error: (issue) => (issue.input === undefined ? 'is missing' : 'must be true or false') }),
);

/** One of a few words, in any letter case. */
export function keyword<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.preprocess(
    (typed: Words[number] | (string & {})) =>
      words.find((word) => word.toLowerCase() === String(typed).trim().toLowerCase()) ?? typed,
    z.enum(words, { error: `must be one of ${words.join(', ')}` }),
  );
}

export const severityInAnyCase = keyword(SEVERITIES);

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A list, where a single item may stand for a list of one. */
export function listOf<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value: z.input<Item> | readonly z.input<Item>[]) => [value].flat(), z.array(item));
}

function normaliseKeys(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key, item]) => !/^[_$]/.test(key) && item !== null));
}

/**
 * An object as people write it: keys that start with `_` or `$` are comments, and a key without a value is absent.
 * Any other unknown key is an error, since a typo would turn a check off.
 */
export function record<Shape extends z.ZodRawShape>(shape: Shape) {
  const object = z.strictObject(shape, { error: unknownKeyMessage(Object.keys(shape)) });
  return z.preprocess((value: z.input<typeof object>) => normaliseKeys(value), object);
}

function unknownKeyMessage(known: readonly string[]): (issue: z.core.$ZodRawIssue) => string {
  return (issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `unknown key "${key}". ${suggest(key, known)}`).join(' ')
      : `must be a set of keys and values, such as "${known[0]}"`;
}
