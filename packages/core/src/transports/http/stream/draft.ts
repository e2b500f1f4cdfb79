import type { ToolCall, Trace } from '../../../model/events.js';

export interface DraftCall extends Omit<ToolCall, 'args'> {
  /** The arguments, where they came whole. */
  args?: unknown;
  /** The arguments, where they come as pieces of JSON. */
  written: string;
}

/** A reply that is being put together from a stream's events. */
export interface Draft {
  pieces: string[];
  /** The pieces before this one were replaced. */
  replyStart: number;
  /** Text from events of an unknown kind. It is the reply only when no other event has any. */
  guesses: string[];
  reasoning: string[];
  /** By id, so that parallel calls stay apart. */
  calls: Map<unknown, DraftCall>;
  /** The id of the call that each position of a provider's stream is writing now, or that an answer will name. */
  idAt: Map<unknown, unknown>;
  /** The stream is of a kind that shows tool calls, so that having none means none were made. */
  showsCalls: boolean;
  /** Calls that came whole, in whatever form. */
  traces: Trace[];
  error?: string;
  /** A content filter ended the stream, with this status. */
  filtered?: number;
  /** The stream said that it was finished. */
  ended: boolean;
  /** At least one event had a place for the reply. */
  understood: boolean;
  /** The events in which no place for the reply was found. */
  unread: unknown[];
}

export const emptyDraft = (): Draft => ({
  pieces: [],
  replyStart: 0,
  guesses: [],
  reasoning: [],
  calls: new Map(),
  idAt: new Map(),
  showsCalls: false,
  traces: [],
  ended: false,
  understood: false,
  unread: [],
});

export function callIn(draft: Draft, id: unknown): DraftCall {
  const call = draft.calls.get(id) ?? { tool: '', written: '' };
  draft.calls.set(id, call);
  draft.showsCalls = true;
  return call;
}

/** The calls that began before this one's answer came were made without knowing it. */
export function noteAnswer(calls: readonly object[], answered: object, tool: string): void {
  const later: { alongside?: string[] }[] = calls.slice(calls.indexOf(answered) + 1);
  for (const call of later) call.alongside = [...(call.alongside ?? []), tool];
}

/** Gives an answer that came apart from its call to that call. */
export function addAnswer(
  draft: Draft,
  { id, result, error }: { id: unknown; result?: unknown; error?: string },
): void {
  const call = draft.calls.get(draft.idAt.get(id));
  if (call) answer(draft, call, result, error);
}

export function answer(draft: Draft, call: DraftCall, result: unknown, error?: string): void {
  if (result !== undefined && call.result === undefined) noteAnswer([...draft.calls.values()], call, call.tool);
  if (result !== undefined) call.result = result;
  call.error = error ?? call.error;
}

export function tracesOf({ calls, showsCalls, traces }: Draft): Trace[] {
  const entries = [...calls.values()].map(({ written, args, ...call }) => ({ ...call, args: args ?? (written || {}) }));
  return showsCalls ? [{ type: 'trace', entries }, ...traces] : traces;
}

export const hasEntries = (entries: unknown): boolean =>
  typeof entries === 'object' && entries !== null && Object.keys(entries).length > 0;

export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
