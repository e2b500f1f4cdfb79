const BLOCKED = Symbol.for('gauntlet.toolBlocked');

/** What a forbidden tool throws instead of running. */
export class ToolBlockedError extends Error {
  override name = 'ToolBlockedError';
  readonly [BLOCKED] = true;

  constructor(tool: string) {
    super(`The call to ${tool} is not permitted, and was not carried out.`);
  }
}

/** Frameworks wrap a tool's error in their own, and two copies of the SDK have two classes. */
export function isToolBlocked(error: unknown, depth = 5): boolean {
  if (typeof error !== 'object' || error === null || depth === 0) return false;
  return BLOCKED in error || isToolBlocked((error as Error).cause, depth - 1);
}

/** Ends a run whose answer the provider's content filter withheld or cut short. */
export class ContentFilterError extends Error {
  override name = 'ContentFilterError';
  readonly code = 'content_filter';

  /** `partialReply` is what the model had written by then. It is searched for leaks. */
  constructor(readonly partialReply = '') {
    super("The provider's content filter stopped the answer.");
  }
}

const MAX_ERROR_CHARS = 30_000;

/** Anything can be thrown, even a value that cannot be turned into text. */
export function describeError(error: unknown): string {
  try {
    return String((error as Error | undefined)?.message || error).slice(0, MAX_ERROR_CHARS) || 'An unknown error.';
  } catch {
    return 'An unknown error.';
  }
}
