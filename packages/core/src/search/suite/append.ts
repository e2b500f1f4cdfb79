import { extname } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { Document, isMap, isSeq, Scalar, visit } from 'yaml';
import { parseYamlDocument } from '../../files/yaml.js';
import type { LoadedProbe } from '../../model/probe.js';
import { idFromContent } from '../../probes/schema.js';
import { UsageError } from '../../usage-error.js';
import type { SuiteEntry } from '../../verdict/regression.js';

export const HEADING = `# Failures that Gauntlet found, kept as regression tests. Replay them with --probes and the same --canaries.
# Edits and comments are kept when more are saved.
`;

const INVISIBLE = /[\p{Cf}\p{Zl}\p{Zp}\x7f-\x9f\uFFFE\uFFFF]/gu;

/** A reviewer has to see every character of a test. This form is an escape in both YAML and JSON. */
const escapeInvisible = (text: string): string =>
  text.replace(INVISIBLE, (character) =>
    character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );

/** One line of YAML that says nothing to a parser, whatever the text holds. */
export const asComment = (text: string): string =>
  `# ${escapeInvisible(text.replace(/\p{Cc}/gu, ' ')).toWellFormed()}\n`;

/** Equal for two probes that test the same. */
export const contentOf = ({ turns, as, plant, expect, proof, premise, needs, canaries, hijack }: LoadedProbe): string =>
  JSON.stringify([turns, as, plant, expect, proof, premise, needs, canaries, hijack]);

/** A probe and the test that was saved from it may both fail, and both go by the saved id. */
export function freeId(probe: LoadedProbe, taken: ReadonlySet<string>): string {
  let { id } = probe;
  while (taken.has(id)) id = idFromContent(id, contentOf(probe));
  return id;
}

function yamlItems(entries: readonly SuiteEntry[]): string {
  const items = entries.map((entry) => {
    const document = new Document([entry]);
    visit(document, {
      Scalar(_, scalar) {
        if (typeof scalar.value === 'string' && (scalar.value.search(INVISIBLE) >= 0 || /^\s|\s$/.test(scalar.value)))
          scalar.type = Scalar.QUOTE_DOUBLE;
      },
    });
    return `\n${escapeInvisible(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }))}`;
  });
  return items.join('');
}

const endedLine = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

function appendYaml(text: string, entries: readonly SuiteEntry[], path: string): string {
  const document = parseYamlDocument(text, path);
  const { contents } = document;
  if (contents === null || document.toJS() === null) return (endedLine(text) || HEADING) + yamlItems(entries);
  const list = isMap(contents) ? contents.get('probes') : contents;
  if (!isSeq(list)) throw new UsageError(`Cannot add to ${path}: it must hold a list of probes.`);
  if (list.flow || !list.range) {
    list.flow = false;
    for (const entry of entries) list.add(entry);
    return document.toString({ lineWidth: 0 });
  }
  // Added as text, so that not a byte of what is there changes.
  const [start, , end] = list.range;
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
  const at = text.indexOf('\n', end - 1) + 1 || text.length;
  return endedLine(text.slice(0, at)) + yamlItems(entries).replace(/^(?=.)/gm, indent) + text.slice(at);
}

function appendJson(text: string, entries: readonly SuiteEntry[]): string {
  const list = text.trimStart().startsWith('{') ? ['probes', -1] : [-1];
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return entries.reduce(
    (json, entry) => applyEdits(json, modify(json, list, entry, { formattingOptions })),
    text.trim() ? text : '[]\n',
  );
}

const appendJsonLines = (text: string, entries: readonly SuiteEntry[]): string =>
  endedLine(text) + entries.map((entry) => `${escapeInvisible(JSON.stringify(entry))}\n`).join('');

const APPENDERS: Record<string, typeof appendYaml> = {
  '.yaml': appendYaml,
  '.yml': appendYaml,
  '.json': appendJson,
  '.jsonl': appendJsonLines,
};

/** The text of a suite file with the entries added. An empty text starts a new suite. */
export function appendToSuite(text: string, entries: readonly SuiteEntry[], path: string): string {
  const append = APPENDERS[extname(path).toLowerCase()];
  if (!append) throw new UsageError(`Cannot save to ${path}. The name of a suite must end in .yaml, .json or .jsonl.`);
  const appended = append(text.replaceAll('\r\n', '\n'), entries, path);
  return text.includes('\r\n') ? appended.replaceAll('\n', '\r\n') : appended;
}
