import { UsageError } from '@gauntlet/core';
import { nestsTooDeep, tryJson } from '@gauntlet/core/hosting';
import { type Codec, type Entry, isTable } from './entry.js';

export const leavesOf = (value: unknown, path: string[] = []): Entry[] =>
  isTable(value) && Object.keys(value).length > 0
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : [{ path, name: path.join('.') || 'The whole body', value, isCredential: true }];

function withLeaf(tree: unknown, [key, ...rest]: string[], leaf: unknown): unknown {
  // An empty object adds nothing, so it must not take the place of a full one.
  if (key === undefined) return isTable(tree) && isTable(leaf) ? { ...tree, ...leaf } : leaf;
  const table = isTable(tree) ? tree : {};
  return { ...table, [key]: withLeaf(table[key], rest, leaf) };
}

export const treeOf = (leaves: Entry[]): unknown =>
  leaves.reduce<unknown>((tree, { path, value }) => withLeaf(tree, path, value), undefined);

export const body: Codec = {
  read(text, [kept] = []) {
    const value = tryJson(text);
    if (typeof value !== 'object' || value === null || nestsTooDeep(value))
      throw new UsageError('The body must be JSON, with any placeholder inside quotes, as in {"q": "{{message}}"}.');
    if (kept && Array.isArray(value) !== (kept.path.length === 0 && Array.isArray(kept.value)))
      throw new UsageError('A JSON list and a JSON object cannot be joined. Remove the stored body to replace it.');
    return leavesOf(value);
  },
  write: (entries) => JSON.stringify(treeOf(entries)),
  valueFor(entry, typed) {
    const json = tryJson(typed);
    // A text stays a text, even if it is all digits.
    if (typeof entry.value === 'string') return typeof json === 'string' ? json : typed;
    return json === undefined ? typed : json;
  },
};
