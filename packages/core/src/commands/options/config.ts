import { dirname, isAbsolute, join } from 'node:path';
import { readDocument } from '../../files/document.js';
import { isObject } from '../../files/fields.js';
import { parseSource } from '../../files/source.js';
import { suggest } from '../../files/suggest.js';
import { fillVariables } from '../../files/variables.js';
import { UsageError } from '../../usage-error.js';
import { namedFiles } from './fields.js';
import { FLAGS, type Flag } from './flags.js';
import { optionsSchema } from './options.js';

const bare = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');

/** `fail-on`, `fail_on` and `failOn` are one key, and a repeatable flag may be plural. */
function flagFor(key: string): Flag | undefined {
  const singular = bare(key).replace(/ies$/, 'y').replace(/s$/, '');
  return FLAGS.find((flag) => bare(flag.key) === bare(key) || (flag.repeatable && bare(flag.key) === singular));
}

function relativeTo(folder: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => relativeTo(folder, item));
  return typeof value !== 'string' || ['', 'builtin'].includes(value) || isAbsolute(value)
    ? value
    : join(folder, value);
}

/** The file's options, checked but without defaults. Those that `overridden` names are left out, unread. */
export async function readConfig(
  path: string,
  overridden: readonly string[],
  used: Map<string, string>,
): Promise<Record<string, unknown>> {
  const source = await readDocument(path);
  const written = source.value ?? {};
  if (!isObject(written)) throw new UsageError(`${path} must be a set of keys and values, such as "target: URL".`);

  const options: Record<string, unknown> = {};
  const spellings = new Map<PropertyKey | undefined, string>();
  for (const [key, value] of Object.entries(written)) {
    if (/^[_$]/.test(key)) continue;
    const flag = flagFor(key);
    const names = FLAGS.map(({ name }) => name);
    if (!flag) throw new UsageError(`${source.locate([key])}: unknown key "${key}". ${suggest(key, names)}`);
    if (spellings.has(flag.key))
      throw new UsageError(`${source.locate([key])}: "${flag.name}" is set twice. Keep one.`);
    spellings.set(flag.key, key);
    if (value === null || overridden.includes(flag.key)) continue;
    // Canaries are masked as canaries, which --reveal can show.
    const filled = fillVariables(value, [key], source, flag.key === 'canaries' ? undefined : used);
    const named = flag.key === 'format' ? namedFiles.safeParse(filled).data : undefined;
    options[flag.key] = named
      ? Object.fromEntries(Object.entries(named).map(([name, file]) => [name, relativeTo(dirname(path), file)]))
      : flag.file
        ? relativeTo(dirname(path), filled)
        : filled;
  }
  parseSource(optionsSchema, {
    value: options,
    locate: ([key, ...rest]) => source.locate([spellings.get(key) ?? '', ...rest]),
  });
  return options;
}
