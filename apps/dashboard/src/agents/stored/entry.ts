/** One thing that a secret field holds, such as a header or a forbidden tool. */
export interface Entry {
  /** Its identity. A typed entry replaces the one with its path, and a removal takes the longer paths along. */
  path: string[];
  /** What the form calls it, which is never a secret. */
  name: string;
  value: unknown;
  /** It only groups other entries, so it can be removed but has no value to change. */
  isGroup?: boolean;
  /** It must not follow the endpoint to another origin. */
  isCredential?: boolean;
  /** It is a label from a list that had fewer labels than secrets. */
  isGuess?: boolean;
}

/** How the text of a field is taken apart and put together. `read` and `valueFor` throw a `UsageError`. */
export interface Codec {
  /** `kept` is what the text will be added to. */
  read(text: string, kept?: Entry[]): Entry[];
  write(entries: Entry[]): string;
  /** The value that was typed in the place of this entry's. */
  valueFor(entry: Entry, typed: string): unknown;
}

export const isWithin = ({ path }: Entry, outer: readonly string[]): boolean =>
  outer.every((step, index) => path[index] === step);

export const slotOf = ({ path }: Entry): string => JSON.stringify(path);

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** For a field that holds one value. */
export const whole = (name: string): Codec => ({
  read: (value) => [{ path: [], name, value }],
  write: ([entry]) => String(entry?.value),
  valueFor: (_, typed) => typed,
});
