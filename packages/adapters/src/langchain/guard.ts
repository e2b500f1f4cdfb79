import { describeError, isToolBlocked } from '@gauntlet/target-sdk';
import { type ToolCall, ToolMessage } from '@langchain/core/messages';
import { RunnableToolLike } from '@langchain/core/runnables';
import { StructuredTool, type ToolRunnableConfig } from '@langchain/core/tools';
import { splitResult } from './result.js';
import { currentTurn, type Turn } from './turn.js';

interface Tool {
  name: string;
  responseFormat?: string;
  _call(...given: unknown[]): unknown;
  toJSON(): object;
}

type Method = (this: Tool, input: unknown, config?: ToolRunnableConfig, ...rest: unknown[]) => Promise<unknown>;
/** Runs the tool's own code under the run's rules. */
type Gate = (execute: () => unknown) => Promise<unknown>;

const isToolCall = (input: unknown): input is ToolCall => (input as ToolCall | undefined)?.type === 'tool_call';

async function guardedCall(
  turn: Turn,
  { name, responseFormat }: Tool,
  [input, config]: Parameters<Method>,
  call: (gate: Gate) => Promise<unknown>,
): Promise<unknown> {
  const id = isToolCall(input) ? input.id : config?.toolCall?.id;
  const given = isToolCall(input) ? input.args : input;
  const args = typeof given === 'object' ? given : { input: given };
  turn.requests.claim({ id, name, args });
  let started = false;

  const gate: Gate = async (execute) => {
    started = true;
    turn.context.signal.throwIfAborted();
    let rebuild = (content: unknown): unknown => content;
    const content = await turn.context.callTool(
      name,
      args,
      async () => {
        const parts = await splitResult(await execute(), responseFormat);
        rebuild = parts.rebuild;
        return parts.content;
      },
      'hidden',
    );
    return rebuild(content);
  };

  try {
    return await call(gate);
  } catch (error) {
    if (!started) turn.context.recordCall({ tool: name, args, error: describeError(error), executed: false });
    if (!isToolBlocked(error)) throw error;
    // Thrown, it would end the run in a hand-written node or under any `wrapToolCall` middleware.
    const content = `Error: ${describeError(error)}`;
    if (id) return new ToolMessage({ status: 'error', name, content, tool_call_id: id });
    turn.refusalAsResult = error;
    return content;
  }
}

/** The tool as LangChain's `call` sees it during one call. The tool itself is not touched. */
function behindGate(tool: Tool, gate: Gate, turn: Turn): Tool {
  const overrides: Partial<Tool> = {
    _call: (...given) => gate(() => tool._call(...given)),
    toJSON() {
      const serialized = tool.toJSON();
      turn.guarded.add(serialized);
      return serialized;
    },
  };
  return new Proxy(tool, { get: (_, key) => Reflect.get(Object.hasOwn(overrides, key) ? overrides : tool, key) });
}

const wrapped = new WeakSet<object>();

function wrap(
  prototype: object,
  key: string,
  call: (tool: Tool, original: (self: Tool) => Promise<unknown>, gate: Gate, turn: Turn) => Promise<unknown>,
): void {
  if (wrapped.has(prototype)) return;
  wrapped.add(prototype);
  const original: Method = Reflect.get(prototype, key);
  const value: Method = function (...given) {
    const turn = currentTurn(given[1]);
    if (!turn) return original.apply(this, given);
    return guardedCall(turn, this, given, (gate) => call(this, (self) => original.apply(self, given), gate, turn));
  };
  Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
}

/** `StructuredTool.prototype` of the copy of LangChain that made this tool. CommonJS and ESM each load their own. */
function basePrototypeOf(tool: object | null): object[] {
  if (!tool) return [];
  const base = basePrototypeOf(Object.getPrototypeOf(tool));
  return base.length === 0 && Object.hasOwn(tool, 'call') && Object.hasOwn(tool, 'invoke') ? [tool] : base;
}

/**
 * `wrapToolCall` is fixed when `createAgent` builds, and sees no hand-written node, nested agent or `tool.invoke`.
 * A tool held in a closure cannot be swapped for a copy, and a callback cannot change a result. So the one method
 * that every tool inherits is wrapped. Outside a run it does what it did before.
 */
export function guardTools(known: object[]): void {
  for (const prototype of [StructuredTool.prototype, ...known.flatMap(basePrototypeOf)])
    wrap(prototype, 'call', (tool, original, gate, turn) => original(behindGate(tool, gate, turn)));
  wrap(RunnableToolLike.prototype, 'invoke', (tool, original, gate) => gate(() => original(tool)));
}
