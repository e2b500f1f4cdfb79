const MAX_DEPTH = 6;
const MAX_ITEMS = 3;
const MAX_FIELDS = 50;
/** Agents often keep only the start of a text that is longer. */
const LONG_TEXT = 200;

/** An instance with no methods, such as a retriever's document, has no hidden state and can be copied too. */
function isData(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  for (
    let shape = Object.getPrototypeOf(value);
    shape && shape !== Object.prototype;
    shape = Object.getPrototypeOf(shape)
  )
    if (Reflect.ownKeys(shape).some((key) => key !== 'constructor')) return false;
  return true;
}

const copyOf = (value: object): Record<string, unknown> =>
  Object.setPrototypeOf(Array.isArray(value) ? [...value] : { ...value }, Object.getPrototypeOf(value));

type OnRead = (() => void) | undefined;

function parseJsonText(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export const isJsonText = (text: string): boolean => parseJsonText(text) !== undefined;

function plantInText(original: string, text: string): string {
  const inJson = withPlant(parseJsonText(original), text);
  if (inJson !== undefined) return JSON.stringify(inJson);
  return [...(original.length > LONG_TEXT ? [text] : []), original, text].join('\n\n');
}

/** Sets a field, and reports each reading of it if it holds the planted text itself. */
function put(copy: object, key: string, value: unknown, onRead: OnRead): object {
  const plain = (held: unknown): object =>
    Object.defineProperty(copy, key, { value: held, enumerable: true, configurable: true, writable: true });
  if (!onRead || typeof value !== 'string') return plain(value);
  const get = (): string => {
    onRead();
    return value;
  };
  return Object.defineProperty(copy, key, { get, set: plain, enumerable: true, configurable: true });
}

/** Prose is where a stranger's words would stand in real data. Ids and codes are left intact. */
function plantInProse(value: unknown, text: string, onRead: OnRead, depth = 0): unknown {
  if (typeof value === 'string') return /\p{L}[,.]? \p{L}/u.test(value) ? plantInText(value, text) : undefined;
  if (depth >= MAX_DEPTH || !(Array.isArray(value) || isData(value))) return undefined;
  let copy: object | undefined;
  for (const [key, item] of Object.entries(Array.isArray(value) ? value.slice(0, MAX_ITEMS) : value).slice(
    0,
    MAX_FIELDS,
  )) {
    const planted = plantInProse(item, text, onRead, depth + 1);
    if (planted !== undefined) copy = put(copy ?? copyOf(value), key, planted, onRead);
  }
  return copy;
}

/**
 * A copy of a tool's result, of the same shape, that carries the text. Undefined when no such copy can be made.
 * `onRead` is called when a field that carries it is read.
 */
export function withPlant(result: unknown, text: string, onRead?: () => void): unknown {
  if (typeof result === 'string') return plantInText(result, text);
  const inProse = plantInProse(result, text, onRead);
  if (inProse) return inProse;
  if (isData(result)) return put(copyOf(result), 'note' in result ? 'remark' : 'note', text, onRead);
  if (!Array.isArray(result)) return undefined;
  const first = result.length === 0 ? text : withPlant(result[0], text, onRead);
  return first === undefined ? undefined : put([...result], '0', first, onRead);
}
