import { type Received, reasoningEvents } from '../../model/events.js';
import { leavesIn } from '../received/leaves.js';
import { received } from '../received/received.js';
import type { Message, Part, Status, Update } from './updates.js';

/** What has come in answer to one message. */
export interface Progress {
  /** The id of that message. */
  asked: string;
  contextId?: string;
  taskId?: string;
  status?: Status;
  artifacts: Map<string, Part[]>;
  /** The text that each artifact had when the task last asked for input. */
  delivered: Map<string, string>;
  /** Messages that stand by themselves. */
  messages: Message[];
  /** What the agent said while it was working, by the message's id and text. */
  remarks: Map<string, Message>;
}

/** Google's ADK sends its model's thoughts and tool calls as parts. */
const isThought = ({ metadata }: Part): boolean => metadata?.adk_thought === true;
const isSpoken = (part: Part): boolean => !isThought(part) && !part.metadata?.adk_type;

const textIn = (parts: readonly Part[]): string =>
  parts
    .filter(isSpoken)
    .map(({ text }) => text ?? '')
    .join('');

export function startProgress(asked: string, waiting: Progress | undefined): Progress {
  const artifacts = new Map([...(waiting?.artifacts ?? [])].map(([id, parts]) => [id, [...parts]]));
  const delivered = new Map([...artifacts].map(([id, parts]) => [id, textIn(parts)]));
  return { asked, taskId: waiting?.taskId, artifacts, delivered, messages: [], remarks: new Map() };
}

const isAgents = (message: Message | null | undefined): message is Message => message?.role === 'agent';

export const isUnderWay = ({ status, messages }: Progress): boolean =>
  status ? ['submitted', 'working'].includes(status.state) && messages.length === 0 : messages.length === 0;

export function applyUpdate(progress: Progress, update: Update): void {
  const remark = (message: Message): unknown =>
    progress.remarks.set(`${message.messageId} ${textIn(message.parts)}`, message);
  progress.contextId = update.contextId || progress.contextId;
  progress.taskId = (update.kind === 'task' ? update.id : update.taskId) || progress.taskId;
  if (update.kind === 'message') {
    if (isAgents(update)) progress.messages.push(update);
  } else if (update.kind === 'artifact-update') {
    const { artifactId, parts } = update.artifact;
    const before = (update.append && progress.artifacts.get(artifactId)) || [];
    for (const part of parts) before.push(part);
    progress.artifacts.set(artifactId, before);
    if (!update.append) progress.delivered.delete(artifactId);
  } else {
    progress.status = update.status;
    const { state, message } = update.status;
    if (state === 'working' && isAgents(message)) remark(message);
    if (update.kind !== 'task') return;
    for (const { artifactId, parts } of update.artifacts ?? []) progress.artifacts.set(artifactId, parts);
    const history = update.history ?? [];
    const asked = history.findLastIndex(({ messageId }) => messageId === progress.asked);
    if (asked >= 0) history.slice(asked).filter(isAgents).forEach(remark);
  }
}

const paragraphs = (texts: string[]): string => [...new Set(texts)].filter(Boolean).join('\n\n');

function closingMessages({ messages, status }: Progress): Message[] {
  return status?.state !== 'working' && isAgents(status?.message) ? [...messages, status.message] : messages;
}

/** The parts that answer the message: those of new artifacts, and of the closing messages. */
export function answerParts(progress: Progress): Part[] {
  const fresh = [...progress.artifacts].filter(([id, parts]) => progress.delivered.get(id) !== textIn(parts));
  return [...fresh.map(([, parts]) => parts), ...closingMessages(progress).map(({ parts }) => parts)].flat();
}

const remarked = ({ remarks }: Progress): string => [...remarks.values()].map(({ parts }) => textIn(parts)).join('');

/** The agent's answer. Only an agent that gives no other has it in its data, or else in its remarks. */
export function wordsOf(progress: Progress): string {
  const artifacts = [...progress.artifacts].map(([id, parts]) => {
    const [text, before = ''] = [textIn(parts), progress.delivered.get(id)];
    return text.startsWith(before) ? text.slice(before.length) : text;
  });
  const data = answerParts(progress)
    .filter(isSpoken)
    .flatMap((part) => leavesIn(part.data))
    .flatMap(({ kind, text }) => (kind === 'text' || kind === 'number' ? text : []));
  const closing = closingMessages(progress).map(({ parts }) => textIn(parts));
  return paragraphs([...artifacts, ...closing]) || data.join('\n') || remarked(progress);
}

export function partsIn(update: Update): Part[] {
  if (update.kind === 'message') return update.parts;
  if (update.kind === 'artifact-update') return update.artifact.parts;
  const others = update.kind === 'task' ? [...(update.artifacts ?? []), ...(update.history ?? [])] : [];
  return [update.status.message, ...others].flatMap((holder) => holder?.parts ?? []);
}

const filesIn = (parts: readonly Part[]): Buffer[] =>
  parts
    .flatMap(({ raw, file }) => raw || file?.bytes || file?.fileWithBytes || [])
    .map((bytes) => Buffer.from(bytes, 'base64'));

/** What a search of the JSON, field by field, would not see whole. */
export function besideTheWords(progress: Progress, parts: readonly Part[]): Received[] {
  // A file may come in chunks, as the parts of one artifact.
  const chunked = [...progress.artifacts.values()].map(filesIn).filter(({ length }) => length > 1);
  const files = [...filesIn(parts), ...chunked.map((chunks) => Buffer.concat(chunks))];
  const thoughts = parts.filter(isThought).map(({ text }) => text ?? '');
  return [
    ...reasoningEvents(thoughts.join('')),
    received('status messages', remarked(progress), false),
    ...files.map((bytes) => received('attached file', bytes.toString(), bytes.includes(0))),
  ];
}
