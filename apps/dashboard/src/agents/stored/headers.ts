import { UsageError } from '@gauntlet/core';
import type { Codec } from './entry.js';

const nameIn = (line: string): string | undefined => /^\s*([\w!#$%&'*+.^`|~-]+)\s*:/.exec(line)?.[1];

export const headers: Codec = {
  read: (text) =>
    text.split(/\r?\n/).flatMap((line, index) => {
      if (line.trim() === '') return [];
      const name = nameIn(line);
      if (!name) throw new UsageError(`The header must look like "Name: value", and line ${index + 1} does not.`);
      return { path: [name.toLowerCase()], name, value: line.trim(), isCredential: true };
    }),
  write: (entries) => entries.map(({ value }) => value).join('\n'),
  valueFor({ value }, typed) {
    if (typed.includes('\n')) throw new UsageError("A header's value must be on one line.");
    const name = nameIn(String(value));
    return nameIn(typed)?.toLowerCase() === name?.toLowerCase() ? typed : `${name}: ${typed}`;
  },
};
