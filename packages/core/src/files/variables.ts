import { UsageError } from '../usage-error.js';
import { isObject } from './fields.js';
import type { KeyPath, Source } from './source.js';

/** Fills `${NAME}` from the environment, after parsing, so that no value can change the file's structure. `used` collects them. */
export function fillVariables(value: unknown, path: KeyPath, source: Source, used?: Map<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item, index) => fillVariables(item, [...path, index], source, used));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, fillVariables(item, [...path, key], source, used)]),
    );
  if (typeof value !== 'string') return value;
  return value.replace(/\$(\$?)\{([A-Za-z_]\w*)\}/g, (reference: string, escaped: string, name: string) => {
    const filled = escaped ? reference.slice(1) : process.env[name];
    // CI gives a secret that does not exist as an empty variable.
    if (!filled) throw new UsageError(`${source.locate(path)}: the variable ${name} is not set, or is empty. Set it.`);
    if (!escaped) used?.set(name, filled);
    return filled;
  });
}
