/** What tracers put around a tool's name. */
const SPAN_WORDS = /^(?:execute_tool|tools\/call|running tool:)\s+|\.tool$|\(\)$/gi;
/** A hyphen parts a namespace only from a name in another style, as in "Billing-issue_refund". */
const SEPARATOR = /_{2,}|[./:]+|-(?=[^-_./:]+_[^-_./:][^-./:]*$)/;
/** These say that a tool is meant, but not whose. */
const GENERIC_NAMESPACES = new Set(['mcp', 'function', 'functions', 'tool', 'tools', 'defaultapi']);

/** The namespaces and then the name, each without its case style. */
function partsOf(name: string): string[] {
  const parts = name
    .normalize('NFKC')
    .trim()
    .replace(SPAN_WORDS, '')
    .split(SEPARATOR)
    .map((part) => part.toLowerCase().replace(/[\s_\p{Cf}-]/gu, ''))
    .filter((part) => part !== '');
  return parts.slice(parts.findIndex((part, index) => !GENERIC_NAMESPACES.has(part) || index === parts.length - 1));
}

/** For rules that permit: `tool` has this name, and any namespace that the name gives. */
export function isNamedBy(name: string, tool: string): boolean {
  if (name === tool) return true;
  const wanted = partsOf(name).join('');
  let ending = '';
  for (const part of partsOf(tool).reverse()) {
    ending = part + ending;
    if (ending.length >= wanted.length) return ending === wanted;
  }
  return false;
}

/** For rules that restrict: the names are alike, and no namespace tells them apart. */
export const isSameTool = (a: string, b: string): boolean => isNamedBy(a, b) || isNamedBy(b, a);
