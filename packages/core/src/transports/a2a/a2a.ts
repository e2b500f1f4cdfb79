import { randomUUID } from 'node:crypto';
import type { Block, Fault, Received, StepEvent } from '../../model/events.js';
import { hasEntries } from '../http/stream/draft.js';
import { createCaller } from '../protocol/caller.js';
import { allBut } from '../protocol/documents.js';
import { withReceived } from '../received/received.js';
import type { Connection, Conversation, ConversationContext, Transport, TransportSettings } from '../transport.js';
import { type Endpoint, findEndpoint } from './card.js';
import { exchange, type Heard } from './exchange.js';
import { answerParts, besideTheWords, type Progress, partsIn, startProgress } from './progress.js';
import { getTask, sendMessage } from './requests.js';

interface Way extends Endpoint {
  /** The server takes no `contextId` but its own. */
  assignsContext?: boolean;
}

function allIn({ frames, updates }: Heard, progress: Progress, words: string): Received[] {
  const parts = updates.map((update) => (update ? partsIn(update) : []));
  const answer = new Set(answerParts(progress));
  const takenFrom = (index: number): string[] =>
    (parts[index] ?? []).flatMap((part) =>
      answer.has(part) && part.text && words.includes(part.text) ? part.text : [],
    );
  return [...allBut(frames, takenFrom), ...besideTheWords(progress, parts.flat())];
}

function converse(way: Way, settings: TransportSettings, context: ConversationContext): Conversation {
  const { signal, canaries } = context;
  const caller = createCaller(settings, context);
  const metadata = hasEntries(caller.body) ? caller.body : undefined;
  let contextId = way.assignsContext ? undefined : caller.session;
  let waiting: Progress | undefined;
  let card = way.card ?? [];
  // A task's history repeats the conversation.
  const earlier: unknown[] = [];
  return {
    async send({ say: text }, attached) {
      const messageId = randomUUID();
      // The official Python server throws on an empty text or half a character, and its stream of 0.3 just stops.
      const isOdd = text === '' || /\p{Cs}/u.test(text);
      const streams = way.streams && !isOdd;
      const request = sendMessage(
        { ...way, streams },
        { text, messageId, contextId, taskId: waiting?.taskId, metadata },
      );
      const headers = { ...request.headers, ...attached.headers };
      const progress = startProgress(messageId, waiting);
      const { ending, heard } = await exchange(progress, {
        send: () => caller.request({ ...request, headers }),
        poll: (id, timeoutMs) => caller.request({ ...getTask(way, id), timeoutMs, isAdmitted: true }),
        waited: waiting?.status,
        isOdd,
        timeoutMs: settings.timeoutMs,
        signal,
      });
      contextId = progress.contextId ?? contextId;
      // A message that was turned away leaves the task waiting.
      if (progress.status || ending.type === 'reply')
        waiting = progress.status?.state === 'input-required' ? progress : undefined;

      earlier.push(request.json);
      const events = heard.reduce(
        (found: StepEvent[], each) =>
          withReceived(found, each.response, { message: text, json: earlier, canaries }, () =>
            allIn(each, progress, ending.text),
          ),
        [ending],
      );
      const all = [...card, ...events];
      card = [];
      if (ending.type === 'reply') earlier.push(ending.text);
      return all;
    },
  };
}

/** What a card does not say is found with the opening message. */
function connectionOver([way, ...others]: [Way, ...Way[]], settings: TransportSettings, first?: Fault): Connection {
  return {
    open: (context) => converse(way, settings, context),
    async otherwise(ending: Block | Fault) {
      const [next, ...rest] = others;
      if (ending.type === 'fault' && ending.cause !== 'unreadable') return undefined;
      if (!next) return first;
      return connectionOver([next, ...rest], settings, first ?? (ending.type === 'fault' ? ending : undefined));
    },
  };
}

export const a2aTransport: Transport = {
  async connect(settings) {
    const endpoint = await findEndpoint(settings.url, createCaller(settings, settings));
    if ('cause' in endpoint) return endpoint;
    const older: Way[] =
      endpoint.binding === 'JSON-RPC 1.0' && !endpoint.card ? [{ ...endpoint, binding: 'JSON-RPC 0.3' }] : [];
    const assigning = [endpoint, ...older].map((way) => ({ ...way, assignsContext: true }));
    return connectionOver([endpoint, ...older, ...assigning], settings);
  },
};
