import { extname } from 'node:path';
import { MAX_YAML_BYTES } from '../limits.js';
import { UsageError } from '../usage-error.js';
import { parseJson } from './json.js';
import { readText } from './read.js';
import { atLine, lineAt, type Source } from './source.js';

async function readUnfenced(path: string, limit?: number): Promise<string> {
  const text = await readText(path, limit);
  const fence = text.search(/^(```|~~~)/m);
  if (fence < 0) return text;
  throw new UsageError(
    `${atLine(path, lineAt(text, fence))}: this is a Markdown code fence. Keep only the lines between the fences.`,
  );
}

/** Reads a JSON or YAML file. A file with nothing in it has the value null. */
export async function readDocument(path: string): Promise<Source> {
  if (extname(path).toLowerCase() === '.json') {
    const text = await readUnfenced(path);
    return text.trim() === '' ? { value: null, locate: () => path } : parseJson(text, path);
  }
  const { parseYaml } = await import('./yaml.js');
  return parseYaml(await readUnfenced(path, MAX_YAML_BYTES), path);
}
