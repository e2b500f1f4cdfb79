const BRAND = Symbol.for('gauntlet.usageError');

/** A bad option or file. The message names the cause and the fix, and is all that a user needs to see. */
export class UsageError extends Error {
  override name = 'UsageError';

  get [BRAND](): true {
    return true;
  }

  /** A plugin or an agent's module has another copy of this class than the command line's bundle. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass must not claim every UsageError
    return this === UsageError ? BRAND in Object(value) : super[Symbol.hasInstance](value);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
