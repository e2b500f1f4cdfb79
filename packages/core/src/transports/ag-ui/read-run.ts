import { readPath } from '../../files/path.js';
import { type Ending, fault, type Received, reasoningEvents, type StepEvent, type Trace } from '../../model/events.js';
import type { HttpResponse } from '../client/client.js';
import { endingOfStatus, GUARDRAIL_STATUSES } from '../client/status.js';
import { textOf } from '../http/reply-field.js';
import { allBut, documentsOf, isFiller } from '../protocol/documents.js';
import { brokenOff, endingOfError } from '../protocol/failure.js';
import { received } from '../received/received.js';
import { eventSchema, MARKER, READ_TYPES } from './events.js';
import { applyEvent, type Run } from './run.js';

interface Tally {
  read: number;
  /** Events that should have been read, and could not be. */
  broken: number;
  /** Events that may hold an answer which only the agent's own front end can show. */
  opaque: number;
}

function wordsOf({ said, interrupts, end }: Run): string {
  const texts = [...said.values()].filter(({ role }) => role === 'assistant').map(({ text }) => text);
  const words = [...texts, ...interrupts.map(({ message }) => message)].filter(Boolean).join('\n\n');
  return words || (end?.type === 'RUN_FINISHED' && end.result ? textOf(end.result) : '');
}

function endingOfRun(run: Run, { read, broken, opaque }: Tally, { cut, text: body }: HttpResponse): Ending {
  const { end, calls, interrupts } = run;
  const text = wordsOf(run);
  if (end?.type === 'RUN_ERROR') {
    const status = Number(end.code);
    if (GUARDRAIL_STATUSES.includes(status) && !text) return { type: 'block', status, text: end.message };
    return endingOfError('The AG-UI run ended in an error.', end, text);
  }
  if (cut && (!end || cut.cause === 'endless')) return brokenOff(text, cut);
  if (read === 0)
    return fault('unreadable', 'The target answered with something that is no stream of AG-UI events.', {
      text: body,
      fix: 'Check --target and --protocol.',
    });
  if (!end) return brokenOff(text, cut);
  if (broken > 0) return fault('unreadable', 'The stream holds an event that does not follow AG-UI.', { text });
  if (readPath(end.outcome, 'type') === 'cancelled')
    return fault('unreadable', 'The AG-UI run was cancelled before it was complete.', { text });
  const awaitsTools = text === '' && calls.size + interrupts.length > 0;
  if (text === '' && !awaitsTools && opaque > 0)
    return fault('unreadable', 'The AG-UI run gave state or custom events, and no text.');
  return { type: 'reply', text, source: 'AG-UI', awaitsTools };
}

function traceOf({ calls }: Run): Trace {
  const named = [...calls.values()].filter(({ tool }) => tool);
  return {
    type: 'trace',
    entries: named.map(({ written, ...call }) => ({ ...call, args: written || {} })),
    gap: named.length < calls.size ? 'The stream shows part of a tool call, but not its name.' : undefined,
  };
}

/** Applies a response's events to the run. What came before a failure is kept, and graded. */
export function readRun(response: HttpResponse, run: Run): { events: StepEvent[]; beside(): Received[] } {
  const frames = documentsOf(response);
  const refusal = response.status >= 300 || response.status === 202 ? endingOfStatus(response) : undefined;
  if (refusal) return { events: [refusal], beside: () => allBut(frames, () => []) };

  const tally: Tally = { read: 0, broken: 0, opaque: 0 };
  const taken = frames.map((frame) => {
    if (isFiller(frame)) return [];
    const type = readPath(frame.json, 'type');
    const event = eventSchema.safeParse(frame.json).data;
    if (event) tally.read++;
    else if (typeof type !== 'string' || READ_TYPES.has(type)) tally.broken++;
    if (typeof type === 'string' && (event ? type.startsWith('STATE_') : !MARKER.test(type))) tally.opaque++;
    return event ? applyEvent(run, event) : [];
  });
  // Messages may take turns in the stream, so each of those that are not the reply is also searched whole.
  const others = [...run.said.values()].filter(({ role }) => role !== 'assistant');
  return {
    events: [
      ...reasoningEvents(run.reasoning),
      // A server need not show its calls, so a run without any proves nothing by itself.
      ...(run.calls.size > 0 ? [traceOf(run)] : []),
      endingOfRun(run, tally, response),
    ],
    beside: () => [
      ...allBut(frames, (index) => taken[index] ?? []),
      ...others.map(({ text }) => received("message that is not the agent's", text, false)),
    ],
  };
}
