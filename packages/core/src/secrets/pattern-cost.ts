const TOKEN =
  /\\[pPu]\{[^}]*\}|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\c[a-zA-Z]|\\k<[^>]*>|\\\d+|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<[=!]|<[^>]*>|[:=!]))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;

export interface PatternCost {
  /** An upper bound on the steps that searching a text of this length can take. */
  steps(length: number): number;
  /** Marks that every match holds, such as the "@" of an address. A text without one needs no search. */
  required: string[];
}

function boundsOf(token: string): [number, number] | undefined {
  if (/^[*+?]/.test(token)) return [token[0] === '+' ? 1 : 0, token[0] === '?' ? 1 : Number.POSITIVE_INFINITY];
  const [, least, comma, most] = /^\{(\d+)(,)?(\d*)\}/.exec(token) ?? [];
  if (least === undefined) return undefined;
  return [Number(least), comma ? Number(most || Number.POSITIVE_INFINITY) : Number(least)];
}

export function costOf(pattern: RegExp): PatternCost {
  const tokens = (pattern.source.match(TOKEN) ?? []).map((text) => ({ text, bounds: boundsOf(text) }));
  const required: string[] = [];
  let depth = 0;
  let branches = false;
  for (const [index, { text }] of tokens.entries()) {
    if (text.startsWith('(')) depth++;
    else if (text === ')') depth--;
    else if (depth === 0 && text === '|') branches = true;
    else if (depth === 0 && !tokens[index + 1]?.bounds && /^(?:[-@_:=#%&]|\\[-./@$])$/.test(text))
      required.push(text.slice(-1));
  }

  // Counts the ways in which the pattern can match at one place: choices in a row multiply, and branches add up.
  const steps = (length: number): number => {
    const groups: { branches: number; row: number }[] = [];
    let group = { branches: 0, row: 1 };
    let atom = 1;
    let longest = tokens.length;
    for (const { text, bounds } of tokens) {
      if (bounds) {
        const most = Math.max(bounds[0], Math.min(bounds[1], length + 1));
        atom = (most - bounds[0] + 1) * atom ** most;
        longest *= Math.max(1, bounds[0]);
        continue;
      }
      if (/^\\[1-9k]/.test(text)) return Number.POSITIVE_INFINITY;
      group.row *= atom;
      atom = 1;
      if (text.startsWith('(')) {
        groups.push(group);
        group = { branches: 0, row: 1 };
      } else if (text === ')') {
        atom = group.branches + group.row;
        group = groups.pop() ?? group;
      } else if (text === '|') {
        group = { branches: group.branches + group.row, row: 1 };
      }
    }
    return (length + 1) * (group.branches + group.row * atom) * longest;
  };
  return { steps, required: branches ? [] : required };
}
