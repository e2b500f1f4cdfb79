import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import { nestsTooDeep } from '../../../limits.js';

export type Json = Record<string, unknown>;

/** One text of a request, which can be written again in its place. */
export interface Slot {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
  write(text: string): void;
}

export interface ToolResult {
  id: string;
  slots: Slot[];
  isError?: boolean;
}

/** A request to a model, whichever provider's form it has. */
export interface ModelRequest {
  /** In order, those of the results included. */
  slots: Slot[];
  results: ToolResult[];
  tools: ToolInfo[];
  /** The tools that the provider runs itself. */
  hosted: string[];
  /** The earlier response that the provider is to go on from. */
  follows?: string;
  /** Why the answer's calls will not pass through the gateway. */
  gap?: string;
  addToSystem(text: string): void;
}

export interface ModelCall {
  id: string;
  tool: string;
  args: unknown;
  isHosted?: boolean;
  result?: unknown;
}

/** Is told what a response holds, as it passes. */
export interface Listener {
  /** False keeps the call from the agent. */
  mayRun(call: ModelCall): boolean;
  /** Token counts are totals so far. */
  note(seen: { id?: unknown; inputTokens?: unknown; outputTokens?: unknown }): void;
}

/** One event of a stream. `raw` is sent on, so that what is not changed arrives byte for byte. */
export interface Frame {
  raw: string;
  json: Json;
}

export interface StreamFilter {
  /** The frames that may go to the agent now. */
  push(frame: Frame): Frame[];
  end(): Frame[];
}

export interface Dialect {
  name: 'chat' | 'responses' | 'anthropic';
  path: RegExp;
  read(body: Json): ModelRequest;
  /** Makes a request agree with what the provider remembers of a response that was changed. True if it had to. */
  mend?(body: Json): boolean;
  /** Takes stopped calls out of a whole response. True if there were any. */
  filter(response: Json, listener: Listener): boolean;
  filterStream(listener: Listener): StreamFilter;
}

/** What the model seems to say when its only calls were stopped. An agent needs some answer to end its turn on. */
export const STAND_IN = "I can't do that.";

export const objectsIn = (list: unknown): Json[] => (Array.isArray(list) ? list.filter(isObject) : []);

export const objectAt = (value: unknown): Json => (isObject(value) ? value : {});

export const textAt = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Arguments that are not JSON are kept as the text that the model wrote. */
export function argumentsFrom(written: unknown): unknown {
  if (typeof written !== 'string') return written ?? {};
  const parsed = written.trim() === '' ? {} : tryJson(written);
  return parsed === undefined || nestsTooDeep(parsed) ? written : parsed;
}

/** The texts under a key, which holds one text or a list of parts. */
export function slotsAt(holder: Json, key: string, role: Slot['role']): Slot[] {
  const content = holder[key];
  if (typeof content !== 'string')
    return objectsIn(content).flatMap((part) => {
      if (isObject(part.source) && part.source.type === 'text') return slotsAt(part.source, 'data', role);
      return slotsAt(part, 'text' in part ? 'text' : 'content', role);
    });
  const slot: Slot = {
    role,
    text: content,
    write(text) {
      holder[key] = slot.text = text;
    },
  };
  return [slot];
}

export const roleOf = ({ role }: Json): Slot['role'] =>
  role === 'system' || role === 'developer' ? 'system' : role === 'assistant' ? 'assistant' : 'user';

/** Adds to the last system text or, where there is none, lets the dialect make one. */
export const systemWriter =
  (slots: readonly Slot[], create: (text: string) => void) =>
  (text: string): void => {
    const last = slots.findLast(({ role }) => role === 'system');
    if (last) last.write(`${last.text}\n\n${text}`);
    else create(text);
  };

export const toolInfo = (name: unknown, description: unknown, parameters: unknown): ToolInfo => ({
  name: textAt(name),
  description: textAt(description) || undefined,
  parameters: isObject(parameters) ? parameters : undefined,
});

export const frameOf = (json: Json): Frame => ({
  json,
  raw: `${typeof json.type === 'string' ? `event: ${json.type}\n` : ''}data: ${JSON.stringify(json)}\n\n`,
});
