import { parseDocument } from 'yaml';
import { isObject } from '../../files/fields.js';
import { readText } from '../../files/read.js';
import { MAX_YAML_BYTES } from '../../limits.js';

/** As much as can be made out in a config file, which may have any mistake. */
export async function skimConfig(path: string): Promise<Record<string, unknown>> {
  const text = await readText(path, MAX_YAML_BYTES);
  const filled = text.replace(/\$\{(\w+)\}/g, (whole, name: string) => process.env[name] ?? whole);
  // Each key is read by itself too, so that a broken one hides no other.
  const values = [...filled.split(/^(?=\w)/m), filled].map((part) =>
    parseDocument(part, { logLevel: 'silent' }).toJS(),
  );
  const entries = values.filter(isObject).flatMap((value) => Object.entries(value));
  return Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase().replace(/^formats$/, 'format'), value]));
}
