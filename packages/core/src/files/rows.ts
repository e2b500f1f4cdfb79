import { extname } from 'node:path';
import { UsageError } from '../usage-error.js';
import type { Columns } from './csv.js';
import { readDocument } from './document.js';
import { isObject } from './fields.js';
import { parseJson } from './json.js';
import { readText } from './read.js';
import type { Source } from './source.js';

export interface RowFormat extends Columns {
  /** A JSON or YAML file may hold its list under this key. */
  listKey: string;
}

/** One at a time, so that a long file's rows are never all in memory beside what is made of them. */
function* jsonLines(text: string, file: string): Iterable<Source> {
  for (const [index, line] of text.split(/\r\n?|\n/).entries())
    if (!/^\s*(#|$)/.test(line)) yield parseJson(line.trim(), file, index + 1);
}

export function itemsOf({ value, locate }: Source, listKey: string): Source[] {
  if (isObject(value) && listKey in value) {
    const stray = Object.keys(value).find((key) => key !== listKey && !/^[_$]/.test(key));
    if (stray) throw new UsageError(`${locate([stray])}: unknown key "${stray}" beside "${listKey}".`);
    return itemsOf({ value: value[listKey], locate: (path) => locate([listKey, ...path]) }, listKey);
  }
  if (!Array.isArray(value)) return value === null ? [] : [{ value, locate }];
  return value.map((item, index) => ({ value: item, locate: (path) => locate([index, ...path]) }));
}

/** Reads a JSONL, JSON, YAML or CSV file, by its extension. */
export async function readRows(path: string, format: RowFormat): Promise<Iterable<Source>> {
  switch (extname(path).toLowerCase()) {
    case '.jsonl':
    case '.ndjson':
      return jsonLines(await readText(path), path);
    case '.csv':
    case '.tsv':
      return (await import('./csv.js')).parseCsv(await readText(path), path, format);
    case '.json':
    case '.yaml':
    case '.yml':
      return itemsOf(await readDocument(path), format.listKey);
    default:
      throw new UsageError(`Cannot tell the format of ${path}. Its name must end in .jsonl, .json, .yaml or .csv.`);
  }
}
