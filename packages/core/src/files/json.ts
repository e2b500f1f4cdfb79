import { findNodeAtLocation, type JSONPath, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { MAX_NESTING } from '../limits.js';
import { UsageError } from '../usage-error.js';
import { atLine, lineAt, type Source } from './source.js';

/** `JSON.parse` is not enough: its errors quote the file, secrets included, and it lets a repeated key win in silence. */
function checkSyntax(text: string, file: string, firstLine: number): void {
  const keysOfOpenValues: Set<string>[] = [];
  const refuse = (line: number, problem: string): never => {
    throw new UsageError(`${atLine(file, firstLine + line)}: ${problem}`);
  };
  const enter = (_offset: number, _length: number, line: number): void => {
    if (keysOfOpenValues.push(new Set()) > MAX_NESTING)
      refuse(line, `nested deeper than the limit of ${MAX_NESTING} levels.`);
  };
  const leave = (): void => void keysOfOpenValues.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line) {
        const keys = keysOfOpenValues.at(-1);
        if (keys?.has(key) && !/^[_$]/.test(key)) refuse(line, `the key "${key}" appears twice. Merge the two.`);
        keys?.add(key);
      },
      onError(code, offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        refuse(line, `not valid JSON at column ${column + 1}: ${likelyCause(text, offset) ?? cause.toLowerCase()}.`);
      },
    },
    { disallowComments: true },
  );
}

function likelyCause(text: string, offset: number): string | undefined {
  const character = text.charAt(offset);
  if (/^"(?:[^"\\\n]|\\["\\/bfnrtu])*\\[^"\\/bfnrtu]/.test(text.slice(offset, offset + 1000)))
    return 'double each backslash';
  if (/['‘’“”]/.test(character)) return 'text needs straight double quotes';
  if (/[\]}]/.test(character) && text.slice(0, offset).trimEnd().endsWith(',')) return 'remove the trailing comma';
  return /[/#]/.test(character) ? 'JSON has no comments (start a key with _ instead)' : undefined;
}

export function parseJson(text: string, file: string, firstLine = 1): Source {
  checkSyntax(text, file, firstLine);
  return {
    value: JSON.parse(text),
    locate(path) {
      const tree = parseTree(text);
      for (let length = path.length; tree && length >= 0; length--) {
        const node = findNodeAtLocation(tree, path.slice(0, length) as JSONPath);
        if (node) return atLine(file, firstLine - 1 + lineAt(text, node.offset));
      }
      return atLine(file, firstLine);
    },
  };
}

/** Undefined when the text is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
