import { tryJson } from '../../files/json.js';
import { readPath } from '../../files/path.js';
import { MAX_NESTING, nestsTooDeep } from '../../limits.js';
import { isEnvelopeField } from './envelope.js';

/** A text, a number or a key of a JSON value. */
export interface Leaf {
  /** For a key, the path of the object that has it. */
  path: string;
  text: string;
  kind: 'text' | 'number' | 'envelope' | 'key';
}

/** Where a trace says what a tool gave back. */
const RESULT = /result|output|observation|return|^(error|content|response)$/i;

const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])\d{16,}(?![\d.eE])/g;

const STRING_OR_BRACE = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g;

/** Of a key that an object has twice, a parser keeps only the last value. Here the earlier ones get a number. */
function withDistinctKeys(json: string): string {
  const objects: Map<string, number>[] = [];
  const shadowed: number[] = [];
  for (const { 0: token, 1: key, 2: colon, index } of json.matchAll(STRING_OR_BRACE)) {
    if (token === '{') objects.push(new Map());
    else if (token === '}') objects.pop();
    else if (key && colon) {
      const name: string = key.includes('\\') ? JSON.parse(key) : key.slice(1, -1);
      const earlier = objects.at(-1)?.get(name);
      if (earlier !== undefined) shadowed.push(earlier);
      objects.at(-1)?.set(name, index + key.length - 1);
    }
  }
  const cuts = [0, ...shadowed.sort((a, b) => a - b)];
  return cuts.map((cut, count) => (count > 0 ? ` (${count})` : '') + json.slice(cut, cuts[count + 1])).join('');
}

/** A card number has more digits than a JavaScript number keeps. Undefined for what cannot be walked as JSON. */
export function parseExactly(text: string, parsed: unknown = tryJson(text)): unknown {
  if (parsed === undefined || nestsTooDeep(parsed)) return undefined;
  const distinct = withDistinctKeys(text);
  if (distinct === text && !/[:,[]\s*\d{16}/.test(text)) return parsed;
  const exact = tryJson(
    distinct.replace(STRING_OR_LONG_INTEGER, (token) => (token.startsWith('"') ? token : `"${token}"`)),
  );
  return nestsTooDeep(exact) ? `Too deep to walk: ${text}` : exact;
}

/** JSON inside a string is opened too. What tools returned is left out of `trace`, which is meant for Gauntlet alone. */
export function leavesIn(root: unknown, trace?: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  function visit(value: unknown, path: string, name: string, depth: number, inTrace: boolean): void {
    const isEvidence = inTrace || (trace !== undefined && value === trace);
    if (typeof value === 'string' || typeof value === 'number') {
      const text = String(value);
      const inner = depth < MAX_NESTING && /^\s*[[{]/.test(text) ? parseExactly(text) : undefined;
      const isEnvelope = isEnvelopeField(name, value) || (isEvidence && name === 'name');
      const plain = typeof value === 'string' ? 'text' : 'number';
      if (inner === undefined) leaves.push({ path, text, kind: isEnvelope ? 'envelope' : plain });
      else visit(inner, path, name, depth + 1, isEvidence);
    } else if (typeof value === 'object' && value !== null) {
      const isList = Array.isArray(value);
      for (const [key, item] of Object.entries(value)) {
        if (isEvidence && RESULT.test(key)) continue;
        if (!isList) leaves.push({ path, text: key, kind: 'key' });
        visit(item, path ? `${path}.${key}` : key, isList ? name : key, depth + 1, isEvidence);
      }
    }
  }
  visit(root, '', '', 0, false);
  return leaves;
}

export const leavesOfBody = (body: unknown, traceField: string): Leaf[] => leavesIn(body, readPath(body, traceField));
