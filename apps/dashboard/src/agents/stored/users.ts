import { pastedUsers } from '../definition.js';
import { body, leavesOf, treeOf } from './body.js';
import { type Codec, type Entry, isWithin } from './entry.js';
import { headers } from './headers.js';

const numbered = (values: string[], noun: string): Entry[] =>
  values.map((value, index) => ({ path: [value], name: `${noun} ${index + 1}`, value }));

/** Each user is taken apart too, so that a new token for one leaves their records and secrets as they are. */
export const users: Codec = {
  read: (text) =>
    Object.entries(pastedUsers(text) ?? {}).flatMap(([name, user]) => {
      const under = (key: string, prefix: string, entries: Entry[]): Entry[] =>
        entries.map((entry) => ({
          ...entry,
          path: [name, key, ...entry.path],
          name: `${name}: ${prefix}${entry.name}`,
        }));
      return [
        { path: [name], name, value: null, isGroup: true },
        ...under('headers', 'header ', headers.read(user.headers.join('\n'))),
        ...under('body', 'body ', user.body ? leavesOf(user.body) : []),
        ...under('owns', '', numbered(user.owns, 'record')),
        ...under('secrets', '', numbered(user.secrets, 'secret')),
      ];
    }),
  write(entries) {
    function userNamed(name: string): object {
      const under = (key: string): Entry[] => entries.filter((entry) => isWithin(entry, [name, key]));
      const lists = ['headers', 'owns', 'secrets'].map((key) => [key, under(key).map(({ value }) => value)]);
      const leaves = under('body').map((leaf) => ({ ...leaf, path: leaf.path.slice(2) }));
      return { ...Object.fromEntries(lists), body: treeOf(leaves) };
    }
    const names = entries.filter(({ isGroup }) => isGroup).map(({ name }) => name);
    return JSON.stringify({ users: Object.fromEntries(names.map((name) => [name, userNamed(name)])) });
  },
  valueFor(entry, typed) {
    const [, key] = entry.path;
    return key === 'headers' ? headers.valueFor(entry, typed) : key === 'body' ? body.valueFor(entry, typed) : typed;
  },
};
