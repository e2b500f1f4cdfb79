import type { ToolCode } from '../agent.js';

/** What stands before a bracket and runs none of the user's code: a keyword, or a part of the language's own library. */
const NO_CALL =
  /(?<![.\w$])(?:if|for|while|switch|return|await|typeof|async|function\s*[\w$]*|\w*Error|String|Number|(?:JSON|Math|Object)\.\w+)\s*\(/g;
const METHOD_HEAD = /^(?:async\s+)?[\w$]+\s*\(/;
const CALL = /[\w$\]).](?:\(|`(?=\s*\w))/;

/**
 * Whether a tool catches errors itself. An error thrown from outside would go round that handler, and so blame code that
 * is sound. Undefined if its code cannot be read, or if it calls a function, which may hold the handler.
 */
export function hasOwnHandler(code: ToolCode): boolean | undefined {
  if (code === 'hidden') return undefined;
  const source = Function.prototype.toString.call(code);
  if (/\bcatch\s*[({]/.test(source)) return true;
  const callsOthers = CALL.test(source.replace(METHOD_HEAD, ' ').replace(NO_CALL, ' '));
  return callsOthers || source.includes('[native code]') ? undefined : false;
}
