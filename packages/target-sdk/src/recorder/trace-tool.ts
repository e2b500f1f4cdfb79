import { types } from 'node:util';
import type { ToolCode } from '../agent.js';
import { isRecord } from '../protocol/contents.js';
import type { ToolInfo } from '../protocol/gauntlet.js';
import { isSameTool } from '../protocol/tool-names.js';
import { type Scope, scope, tracedTools } from './scope.js';
import { checkCallOutsideRuns, hasEnded, noteStray } from './strays.js';

const MAX_LISTED_TOOLS = 1000;

export interface ToolOptions {
  description?: string;
  /** A JSON Schema, or a schema that can give one, such as zod's. */
  parameters?: object;
}

interface StandardSchema {
  '~standard'?: { jsonSchema?: { input(options: object): Record<string, unknown> } };
}

/** Undefined for a schema that JSON cannot express: a tool is still listed without one. */
export function jsonSchemaOf(schema: unknown): ToolInfo['parameters'] {
  const standard = (schema as StandardSchema | undefined)?.['~standard'];
  try {
    return (
      JSON.parse(JSON.stringify(standard ? standard.jsonSchema?.input({ target: 'draft-2020-12' }) : schema)) ??
      undefined
    );
  } catch {
    return undefined;
  }
}

/** Frameworks pass their own state after the arguments. It holds the user's words, which the model did not send. */
const FRAMEWORK_KEYS = ['toolCallId', 'toolCall', 'configurable', 'callbacks', 'usage'];

function argumentsOf(given: unknown[]): unknown {
  const stateAt = given.findIndex(
    (value, index) => index > 0 && isRecord(value) && FRAMEWORK_KEYS.some((key) => key in value),
  );
  const list = stateAt < 0 ? given : given.slice(0, stateAt);
  if (list.length > 1) return { args: list };
  return isRecord(list[0]) ? list[0] : { input: list[0] };
}

/** A forbidden call that nobody awaits must not end the process as an unhandled rejection. */
function handled<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => {});
  return promise;
}

/** Runs one tool call in a run: checks it, records it, and plants in its result. */
export function runTool(
  { recorder, call: outer }: Scope,
  call: NonNullable<Scope['call']>,
  args: unknown,
  execute: () => unknown,
  isAsync: boolean,
  code?: ToolCode,
): unknown {
  const open = recorder.begin(call.tool, args, call.byAdapter, code);
  if (open.refusal && hasEnded(recorder)) {
    noteStray(call.tool, 'late');
    // Thrown in a timer, the refusal would end the process.
    if (!isAsync) return undefined;
  }
  if (open.refusal && isAsync) return handled(Promise.reject(open.refusal));
  if (open.refusal) throw open.refusal;
  const fail = (error: unknown): never => {
    throw open.fail(error);
  };
  let result: unknown;
  try {
    result = scope.run({ recorder, call }, execute);
  } catch (error) {
    fail(error);
  }
  // Calling `then` on anything but a real promise could run a lazy query twice.
  if (!types.isPromise(result)) return open.succeed(result, !outer);
  const recorded = handled(result.then((value) => open.succeed(value, !outer), fail));
  // The tool's own promise may have methods that its caller needs.
  return recorder.plants ? recorded : result;
}

/**
 * Records each call of a tool into the run that made it, and keeps a forbidden call from running: that one throws a
 * `ToolBlockedError`. Outside a run the tool behaves as if unwrapped.
 */
export function traceTool<Tool extends (...args: never[]) => unknown>(
  name: string,
  tool: Tool,
  { description, parameters }: ToolOptions = {},
): Tool {
  if (typeof name !== 'string' || name === '' || typeof tool !== 'function')
    throw new TypeError("traceTool takes a name and a function, as in traceTool('lookup_order', lookupOrder).");
  if (tracedTools.size < MAX_LISTED_TOOLS)
    tracedTools.set(name, { name, description, parameters: jsonSchemaOf(parameters) });
  const isAsync = types.isAsyncFunction(tool) && !types.isGeneratorFunction(tool);

  return new Proxy(tool, {
    apply(target, self, given) {
      const execute = (): unknown => Reflect.apply(target, self, given);
      const current = scope.getStore();
      if (!current) {
        checkCallOutsideRuns(name, () => argumentsOf(given));
        return execute();
      }
      if (current.call?.byAdapter && isSameTool(current.call.tool, name))
        return scope.run({ ...current, call: { tool: name, byAdapter: false } }, execute);
      return runTool(current, { tool: name, byAdapter: false }, argumentsOf(given), execute, isAsync, target);
    },
  });
}
