import type { ToolCode } from '../agent.js';

/**
 * Whether a tool catches errors itself; undefined if its code cannot be read. An error thrown from outside would go
 * round that handler, and so blame code that is sound.
 */
export function hasOwnHandler(code: ToolCode): boolean | undefined {
  if (code === 'hidden') return undefined;
  const source = Function.prototype.toString.call(code);
  return source.includes('[native code]') ? undefined : /\bcatch\s*[({]/.test(source);
}
