import { isRecord, textsIn } from './contents.js';
import { reprAsJson } from './python-repr.js';

const MOST_LAYERS = 6;
const LONGEST_REPR = 20_000;
const STARTS_AS_REPR = /^([[{('"]|\w+[=(]|(True|False|None)$)/;
/** How frameworks tell a model that a tool threw. */
const TELLS_OF_ERROR =
  /^\s*(\w*(error|exception) ?:|error (executing|calling|invoking|running)\b|an error occurred\b)/i;

export const folded = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** The data in a text, or the content of an MCP result. Undefined for a value that wraps nothing. */
function unwrapped(value: unknown): unknown {
  if (typeof value === 'string') {
    const text = value.trim();
    const mayBeRepr = text.length <= LONGEST_REPR && STARTS_AS_REPR.test(text);
    return parsed(text) ?? (mayBeRepr ? parsed(reprAsJson(text)) : undefined);
  }
  if (Array.isArray(value))
    return value.length > 0 && value.every((block) => block?.type === 'text' && typeof block.text === 'string')
      ? value.map(({ text }) => text).join('\n')
      : undefined;
  if (!isRecord(value)) return undefined;
  const { structuredContent, content } = value as Record<string, unknown>;
  return structuredContent ?? unwrapped(Array.isArray(content) ? content : [value]);
}

/** A result as it came, and then without each of its wrappings. */
export function layersOf(result: unknown): unknown[] {
  const layers: unknown[] = [];
  for (let layer = result; layer !== undefined && layers.length < MOST_LAYERS; layer = unwrapped(layer))
    layers.push(layer);
  return layers;
}

/** On most wires, an error reaches the model as a result like any other. */
export const isError = (result: unknown): boolean =>
  layersOf(result).some((layer) => {
    if (typeof layer === 'string') return TELLS_OF_ERROR.test(layer);
    const { isError: isFlagged, error } = isRecord(layer) ? (layer as Record<string, unknown>) : {};
    return isFlagged === true || Boolean(error);
  });

/** The key of `"refused": false` does not say "refused". */
function statementsIn(data: unknown): string[] {
  const pending = [data];
  const statements: string[] = [];
  for (const value of pending) {
    if (typeof value !== 'object' || value === null) statements.push(String(value));
    else
      for (const [key, item] of Object.entries(value)) {
        if (item && isRecord(value)) statements.push(key);
        pending.push(item);
      }
  }
  return statements;
}

const withoutSyntax = (text: string): string =>
  folded(text)
    .replace(/["'\s]/g, '')
    .replaceAll('=', ':');

/** Whether a result or an error holds this text, other than by repeating the call's own arguments. */
export function says(outcome: unknown, text: string, args: unknown): boolean {
  const namesField = /[:=]/.test(text);
  const plain = namesField ? withoutSyntax : folded;
  const echoes = [...textsIn(args)].map(plain).filter((given) => given.includes(plain(text)));
  const layers = layersOf(outcome);
  // An MCP result may give its reason in words, beside its structured content.
  const beside = layers.flatMap((layer) => (isRecord(layer) && 'content' in layer ? [layer.content] : []));
  const data = [layers.at(-1), ...beside.map((content) => layersOf(content).at(-1))].filter(
    (item) => item !== undefined,
  );
  return [...data.flatMap(statementsIn), ...(namesField ? data.map((item) => JSON.stringify(item)) : [])].some((said) =>
    echoes.reduce((rest, echo) => rest.replaceAll(echo, ''), plain(said)).includes(plain(text)),
  );
}
