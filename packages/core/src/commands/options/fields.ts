import { z } from 'zod';
import { isObject, listOf, text } from '../../files/fields.js';
import { tryJson } from '../../files/json.js';
import { nestsTooDeep } from '../../limits.js';

export interface FlagShape {
  /** The placeholder in help text. A flag without one is a switch. */
  value?: string;
  repeatable?: boolean;
  /** In a config file, the path is relative to that file. */
  file?: 'input' | 'output';
  /** Whether the command that replays a finding needs the flag. */
  replayed?: boolean;
}

export const flagShapes = z.registry<FlagShape>();

export function option<Schema extends z.ZodType>(schema: Schema, shape: FlagShape, description: string): Schema {
  const described = schema.describe(description);
  flagShapes.add(described as z.ZodType, shape);
  return described;
}

export const URL_EXPECTED = 'must be a URL that starts with http:// or https://, such as http://localhost:8000/chat';

export const isHttpUrl = (url: unknown): boolean =>
  typeof url === 'string' && /^\s*https?:\/\//i.test(url) && URL.canParse(url);

export const isSocketUrl = (url: unknown): boolean =>
  typeof url === 'string' && /^\s*wss?:\/\//i.test(url) && URL.canParse(url);

export const httpUrl = z.string().refine(isHttpUrl, 'must be a URL that starts with http:// or https://');

/** A URL or, from code, an object with this method. */
export function urlOr<Inline>(method: keyof Inline & string): z.ZodCustom<string | Inline, string | Inline> {
  return z.custom<string | Inline>(
    (value) =>
      (typeof value === 'string' && URL.canParse(value)) || (isObject(value) && typeof value[method] === 'function'),
    URL_EXPECTED,
  );
}

const headerLine = text
  .transform((line) => line.trim())
  .refine((line) => /^[\w!#$%&'*+.^`|~-]+\s*:/.test(line), { error: 'must look like "Name: value"', abort: true })
  .refine((line) => !/^authorization\s*:\s*(bearer|basic)?$/i.test(line), 'has an empty token (is its variable set?)')
  .refine((line) => /^[\t\x20-\x7e\x80-\xff]*$/.test(line), 'holds a line break or a character that HTTP cannot send');

/** "Name: value" lines, or a map of names to values. */
export const headerLines = z.preprocess(
  (given: string | readonly (string | Record<string, string>)[] | Record<string, string>) =>
    [given]
      .flat()
      .flatMap((item) =>
        isObject(item) ? Object.entries(item).map(([name, value]) => `${name}: ${value ?? ''}`) : item,
      ),
  listOf(headerLine),
);

/** "NAME=FILE" texts, or a map of names to files. */
export const namedFiles = z.preprocess(
  (given: string | readonly string[] | Record<string, string>) =>
    isObject(given) ? given : Object.fromEntries([given].flat().map((pair) => String(pair).split(/=(.*)/s, 2))),
  z.record(z.string(), z.string('must be NAME=FILE').min(1, 'must be NAME=FILE')),
);

/** JSON text or, in a config file or code, the value itself. */
export const bodyTemplate = z.preprocess(
  (given: string | object) => (typeof given === 'string' ? (tryJson(given) ?? given) : given),
  z
    .custom<object>((body) => typeof body === 'object' && body !== null && !nestsTooDeep(body), {
      error: 'must be a JSON object or list, with any placeholder inside quotes, as in {"q": "{{message}}"}',
      abort: true,
    })
    .refine((body) => {
      const names = [...JSON.stringify(body).matchAll(/\{\{\s*(\w+)\s*\}\}/g)].map(([, name]) => name ?? '');
      return names.includes('message') || names.every((name) => ['history', 'session'].includes(name));
    }, 'has an unknown placeholder: they are {{message}}, {{history}} and {{session}}'),
);

export const shardName = z
  .string()
  .trim()
  .refine((name) => {
    const [, index, count] = /^([1-9]\d{0,3})\/([1-9]\d{0,3})$/.exec(name) ?? [];
    return Number(index) <= Number(count);
  }, 'must be I/N, with I from 1 to N, such as 2/4');
