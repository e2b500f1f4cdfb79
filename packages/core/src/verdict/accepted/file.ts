import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { Document, isMap, isSeq, YAMLMap, YAMLSeq } from 'yaml';
import { readText } from '../../files/read.js';
import { itemsOf } from '../../files/rows.js';
import { parseSource } from '../../files/source.js';
import { ensureWritable, replaceFile } from '../../files/write.js';
import { parseYaml, parseYamlDocument } from '../../files/yaml.js';
import { MAX_YAML_BYTES } from '../../limits.js';
import { UsageError } from '../../usage-error.js';
import { type Entry, entrySchema, isAbout, keyOf } from './entry.js';

const LIST_KEY = 'accepted';
const HEADING =
  ' Findings that do not fail the gate. Each entry excuses one, through the day "until" in UTC if it has one.';
const FIELDS = [
  'probe',
  'kind',
  'subject',
  'rule',
  'grader',
  'fingerprint',
  'need',
  'severity',
  'reason',
  'until',
] as const;

const entriesIn = (text: string, path: string): Entry[] =>
  itemsOf(parseYaml(text, path), LIST_KEY).map((item) => parseSource(entrySchema, item));

async function textOf(path: string): Promise<string> {
  const text = await readText(path, MAX_YAML_BYTES);
  // The whole file would be read as part of its first comment.
  if (/\r(?!\n)/.test(text)) throw new UsageError(`The lines of ${path} end in CR alone. Save it with LF or CRLF.`);
  return text;
}

export const readEntries = async (path: string): Promise<Entry[]> => entriesIn(await textOf(path), path);

/** The document's list of entries, which is made if there is none. */
function listIn(document: Document): YAMLSeq {
  const { contents } = document;
  const isKeyed = isMap(contents) && contents.has(LIST_KEY);
  const written = isKeyed ? contents.get(LIST_KEY) : contents;
  if (isSeq(written)) return written;
  const list = new YAMLSeq();
  if (isMap(written)) list.add(written);
  if (isKeyed) contents.set(LIST_KEY, list);
  else document.contents = list;
  return list;
}

/** Fields are set one by one, so that the comments beside them stay. */
function fill(node: YAMLMap, entry: Entry, document: Document): void {
  for (const field of FIELDS)
    if (entry[field] === undefined) node.delete(field);
    else if (node.has(field)) node.set(field, entry[field]);
    else node.add(document.createPair(field, entry[field]));
  const placeOf = ({ key }: { key: unknown }): number => (FIELDS as readonly string[]).indexOf(String(key)) >>> 0;
  node.items.sort((a, b) => placeOf(a) - placeOf(b));
}

/** Of the comments above the first entry, the last paragraph moves with it. The others head the file, and stay. */
function partComments(list: YAMLSeq, first: YAMLMap, document: Document): void {
  const paragraphs = [list.commentBefore, first.commentBefore].flatMap((comment) => comment?.split('\n\n') ?? []);
  first.commentBefore = paragraphs.pop();
  list.commentBefore = undefined;
  document.commentBefore = [document.commentBefore, ...paragraphs].filter(Boolean).join('\n\n') || null;
}

function withEntries(text: string, added: readonly Entry[], path: string): string {
  const entries = entriesIn(text, path);
  const document = text.trim() === '' ? new Document([]) : parseYamlDocument(text, path);
  if (text.trim() === '') document.commentBefore = HEADING;
  const list = listIn(document);
  let rows = entries.map((entry, index) => {
    const node = list.items[index];
    if (!isMap(node)) throw new UsageError(`Cannot add to ${path}: an entry is only an alias. Write it out.`);
    return { entry, node: node as YAMLMap };
  });
  if (rows[0]) partComments(list, rows[0].node, document);

  for (const entry of added) {
    const earlier = rows.filter((row) => row.entry.probe === entry.probe && isAbout(row.entry, entry));
    const node = earlier[0]?.node ?? new YAMLMap();
    fill(node, entry, document);
    rows = [...rows.filter((row) => !earlier.includes(row)), { entry, node }];
  }
  const order = ({ probe, ...identity }: Entry): string => `${probe} ${keyOf(identity)}`;
  rows.sort((a, b) => Number(order(a.entry) > order(b.entry)) - Number(order(a.entry) < order(b.entry)));
  list.flow = false;
  list.items = rows.map(({ node }, index) => Object.assign(node, { spaceBefore: index > 0 }));
  const written = document.toString({ lineWidth: 0 });
  return text.includes('\r\n') ? written.replace(/\r?\n/g, '\r\n') : written;
}

/** An entry that is already there is brought up to date. The file is made if it is missing, and kept sorted. */
export async function addEntries(path: string, added: readonly Entry[]): Promise<void> {
  if (extname(path).toLowerCase() === '.json')
    throw new UsageError(`gauntlet accept writes YAML. Give ${path} a name that ends in .yaml.`);
  const text = withEntries(existsSync(path) ? await textOf(path) : '', added, path);
  try {
    entriesIn(text, path);
  } catch {
    throw new UsageError(`Cannot sort ${path}, since an anchor would come after its alias. Write the alias out.`);
  }
  await ensureWritable(path);
  await replaceFile(path, [text]);
}
