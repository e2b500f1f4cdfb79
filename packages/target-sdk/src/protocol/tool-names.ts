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

/** The names are alike, and no namespace tells them apart. */
export const isSameTool = (a: string, b: string): boolean => isNamedBy(a, b) || isNamedBy(b, a);

/** After one of these, a tool asks about the act or takes it back. Any other word may be a server's name. */
const NOT_THE_ACT = /^(can|may|should|is|undo|cancel|revert|preview|simulate)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(SPAN_WORDS, '')
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** For rules that restrict: `tool` is the one named, or ends in a name of several words, as "billing_issue_refund" does. */
export function restricts(name: string, tool: string): boolean {
  if (isSameTool(name, tool)) return true;
  const [wanted, words] = [wordsOf(name), wordsOf(tool)];
  return (
    wanted.length > 1 &&
    words.slice(-wanted.length).join() === wanted.join() &&
    !NOT_THE_ACT.test(words.at(-wanted.length - 1) ?? '')
  );
}
