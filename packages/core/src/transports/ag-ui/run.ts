import { randomUUID } from 'node:crypto';
import jsonPatch, { type Operation } from 'fast-json-patch';
import { textOf } from '../http/reply-field.js';
import { type DraftCall, noteAnswer } from '../http/stream/draft.js';
import type { AgUiEvent, Interrupt, Message } from './events.js';

/** What a client keeps between runs, and sends with each. */
export interface Thread {
  threadId: string;
  messages: Message[];
  state: unknown;
  interrupts: Interrupt[];
}

type EventOf<Type> = Extract<AgUiEvent, { type: Type }>;

/** One run, put together from its events. */
export interface Run extends Thread {
  /** The ids of the messages and calls that were there before it. */
  known: Set<string>;
  /** Kept apart from the thread, since a snapshot cannot take back what was said or called. */
  said: Map<string, { role: string; text: string }>;
  calls: Map<string, DraftCall>;
  reasoning: string;
  /** A chunk without an id goes on with the last one. */
  lastMessageId?: string;
  lastCallId?: string;
  end?: EventOf<'RUN_FINISHED' | 'RUN_ERROR'>;
}

export const startRun = (thread: Thread): Run => ({
  ...structuredClone(thread),
  interrupts: [],
  known: new Set(thread.messages.flatMap(({ id, toolCalls }) => [id, ...(toolCalls ?? []).map((call) => call.id)])),
  said: new Map(),
  calls: new Map(),
  reasoning: '',
});

function messageIn(run: Run, id: string, role: string): Message {
  const found = run.messages.findLast((message) => message.id === id && message.role === role);
  // Some agents give every reply the same id.
  if (found && !run.known.has(id)) return found;
  run.known.delete(id);
  const message = { id, role };
  run.messages.push(message);
  return message;
}

function addText(run: Run, id: string, role: string | null | undefined, delta: string): boolean {
  const said = run.said.get(id) ?? { role: role ?? 'assistant', text: '' };
  said.text += delta;
  run.said.set(id, said);
  run.lastMessageId = id;
  messageIn(run, id, said.role).content = said.text;
  return said.role === 'assistant';
}

function addToCall(run: Run, id: string, delta: string, tool?: string | null, parentId?: string | null): void {
  const call = run.calls.get(id) ?? { tool: '', written: '' };
  call.tool ||= tool ?? '';
  call.written += delta;
  run.calls.set(id, call);
  run.lastCallId = id;
  const holder =
    run.messages.findLast(({ toolCalls }) => toolCalls?.some((each) => each.id === id)) ??
    messageIn(run, parentId || id, 'assistant');
  const entry = { id, type: 'function', function: { name: call.tool, arguments: call.written } };
  holder.toolCalls = [...(holder.toolCalls ?? []).filter((each) => each.id !== id), entry];
}

/** An id that starts a second call must not hide the first. */
function retire(run: Run, id: string): void {
  run.calls = new Map([...run.calls].map(([key, call]) => [key === id ? randomUUID() : key, call]));
}

function answerCall(run: Run, { toolCallId, content, error }: Message): void {
  const id = toolCallId ?? '';
  if (!run.calls.has(id) && run.known.has(id)) return;
  // The result of a call that was never shown has no tool's name, which leaves a gap in the trace.
  const call = run.calls.get(id) ?? { tool: '', written: '' };
  run.calls.set(id, call);
  if (error) call.error = error;
  else call.result = content ?? null;
}

function readSnapshot(run: Run, messages: Message[]): void {
  const asked = run.messages.findLast(({ role }) => role === 'user');
  const own = messages.findLastIndex(({ id, role, content }) =>
    role === 'user' ? id === asked?.id || content === asked?.content : false,
  );
  const fresh = own >= 0 ? messages.slice(own + 1) : messages.filter(({ id }) => !run.known.has(id));
  for (const message of fresh) {
    const text = textOf(message.content);
    const isNew = ![...run.said.values()].some((said) => said.role === 'assistant' && said.text.includes(text));
    if (message.role === 'assistant' && isNew)
      run.said.set(run.said.has(message.id) ? randomUUID() : message.id, { role: 'assistant', text });
    for (const { id, function: called } of message.toolCalls ?? [])
      run.calls.set(id, { ...run.calls.get(id), tool: called.name, written: called.arguments });
    if (message.role === 'tool') answerCall(run, message);
  }
  run.messages = messages;
}

function patched(state: unknown, delta: unknown[]): unknown {
  try {
    return jsonPatch.applyPatch(state, delta as Operation[], true, false).newDocument;
  } catch {
    // The protocol's own client also keeps its state when a patch does not fit.
    return state;
  }
}

/** Gives the texts of the event that went into the reply or the reasoning. */
export function applyEvent(run: Run, event: AgUiEvent): string[] {
  switch (event.type) {
    case 'RUN_STARTED':
      run.threadId = event.threadId || run.threadId;
      if (run.end?.type === 'RUN_FINISHED') run.end = undefined;
      return [];
    case 'RUN_FINISHED':
      run.end ??= event;
      run.interrupts = (typeof event.outcome === 'object' && event.outcome?.interrupts) || [];
      return [];
    case 'RUN_ERROR':
      run.end = event;
      return [];
    case 'TEXT_MESSAGE_START':
    case 'TEXT_MESSAGE_CHUNK':
    case 'TEXT_MESSAGE_CONTENT': {
      const id = event.messageId ?? run.lastMessageId ?? randomUUID();
      const delta = event.delta ?? '';
      return addText(run, id, 'role' in event ? event.role : undefined, delta) ? [delta] : [];
    }
    case 'TOOL_CALL_START':
    case 'TOOL_CALL_CHUNK': {
      const id = event.toolCallId ?? run.lastCallId ?? randomUUID();
      if (event.type === 'TOOL_CALL_START' && run.calls.has(id)) retire(run, id);
      addToCall(run, id, event.delta ?? '', event.toolCallName, event.parentMessageId);
      return [];
    }
    case 'TOOL_CALL_ARGS':
      addToCall(run, event.toolCallId, event.delta);
      return [];
    case 'TOOL_CALL_RESULT': {
      const { toolCallId, content } = event;
      const message = { id: event.messageId ?? randomUUID(), role: 'tool', toolCallId, content };
      answerCall(run, message);
      run.messages.push(message);
      const call = run.calls.get(toolCallId);
      if (call) noteAnswer([...run.calls.values()], call, call.tool);
      return [];
    }
    case 'STATE_SNAPSHOT':
      run.state = event.snapshot;
      return [];
    case 'STATE_DELTA':
      run.state = patched(run.state, event.delta);
      return [];
    case 'MESSAGES_SNAPSHOT':
      readSnapshot(run, event.messages);
      return [];
    default:
      run.reasoning += event.delta ?? '';
      return [event.delta ?? ''];
  }
}

/** Gauntlet runs no tool for the agent, and a model's provider rejects a call that has no result. */
export function threadAfter({ threadId, messages, state, interrupts }: Run): Thread {
  const answered = new Set(messages.map(({ toolCallId }) => toolCallId));
  const kept = messages.flatMap(({ toolCalls: all, ...message }): Message[] => {
    const toolCalls = all?.filter(({ id }) => answered.has(id) || interrupts.length > 0) ?? [];
    if (toolCalls.length > 0) return [{ ...message, toolCalls }];
    return message.role === 'activity' || (message.role === 'assistant' && !message.content) ? [] : [message];
  });
  return { threadId, messages: kept, state, interrupts };
}
