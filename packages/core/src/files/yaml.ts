import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import { messageOf, UsageError } from '../usage-error.js';
import { atLine, type KeyPath, lineAt, type Source } from './source.js';

/** Under these keys, values keep their YAML types. */
const TYPED_KEYS = new Set<unknown>(['args', 'arguments', 'body', 'trace', 'tools', 'when', 'since', 'result']);

/** An unquoted 0042, 1e5 or True would otherwise become another text than the one that was typed. */
function keepTypedText(document: Document): void {
  visit(document, {
    Pair: (_, { key }) => (isScalar(key) && TYPED_KEYS.has(key.value) ? visit.SKIP : undefined),
    Scalar(_, scalar) {
      if (typeof scalar.value === 'number' || typeof scalar.value === 'boolean') scalar.value = scalar.source;
    },
  });
}

const CANARY_LIST = /_(substrings|patterns|labels|tools)$|^(secrets|owns)$/;

function spansLines({ range }: Scalar, text: string): boolean {
  const written = range ? text.slice(range[0], range[1]) : '';
  // A block's first line is only its "|" or ">".
  return /\n/.test(written.replace(/^[|>].*/, '').trim());
}

/** YAML joins lines that lack their dashes into one text, and such a canary would never be found. */
function refuseJoinedItems(document: Document, text: string, file: string): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || TYPED_KEYS.has(key.value)) return visit.SKIP;
      if (!CANARY_LIST.test(String(key.value))) return undefined;
      // In a list, quotes or a block say that the lines are meant as one item.
      const suspects = isSeq(value) ? value.items.filter((item) => isScalar(item) && item.type === 'PLAIN') : [value];
      const joined = suspects.filter(isScalar).find((scalar) => spansLines(scalar, text));
      if (joined)
        throw new UsageError(
          `${atLine(file, lineAt(text, joined.range?.[0] ?? 0))}: ${key.value}: these lines would be read as one item. Start each item with "- ", and put one that spans lines in quotes.`,
        );
      return visit.SKIP;
    },
  });
}

function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (!isCollection(node)) break;
    const item = isMap(node) ? node.items.find(({ key }) => String(key) === step) : node.items[Number(step)];
    const start = isPair(item) ? item.key : item;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
    node = isPair(item) ? item.value : item;
  }
  return offset;
}

/** Two causes cannot be seen in an editor, and the parser's own words do not point to them. */
function fixFor(text: string): string {
  if (/[:-]\u00a0|^ *\u00a0/m.test(text))
    return 'It has no-break spaces, as text copied from a web page does. Type them again as plain spaces.';
  if (/\r(?!\n)/.test(text)) return 'Its lines end in CR alone. Save it with LF or CRLF.';
  return 'Check the indentation, and put text with special characters in quotes.';
}

export function parseYamlDocument(text: string, file: string): Document {
  // Pretty errors would quote the file, secrets included.
  const document = parseDocument(text, { prettyErrors: false, merge: true });
  const problem = document.errors[0] ?? document.warnings[0];
  if (!problem) return document;
  const cause = problem.code === 'MULTIPLE_DOCS' ? 'it holds several documents' : problem.message.replace(/: .*/s, '');
  const fix = problem.code === 'BAD_DQ_ESCAPE' ? 'Put text with backslashes in single quotes.' : fixFor(text);
  throw new UsageError(`${atLine(file, lineAt(text, problem.pos[0]))}: not valid YAML: ${cause}. ${fix}`);
}

export function parseYaml(text: string, file: string): Source {
  const document = parseYamlDocument(text, file);
  refuseJoinedItems(document, text, file);
  try {
    keepTypedText(document);
    return { value: document.toJS(), locate: (path) => atLine(file, lineAt(text, offsetOf(document, path))) };
  } catch (error) {
    const cause = messageOf(error).replace(/: .*/s, '');
    throw new UsageError(`${file}: not valid YAML: ${cause}. Put text that starts with * or & in quotes.`);
  }
}
