import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import type { Dialect, Frame, Json, Listener, ModelRequest, StreamFilter, ToolResult } from './dialect.js';
import {
  argumentsFrom,
  frameOf,
  objectAt,
  objectsIn,
  roleOf,
  STAND_IN,
  slotsAt,
  systemWriter,
  textAt,
  toolInfo,
} from './dialect.js';

function read(body: Json): ModelRequest {
  const messages = objectsIn(body.messages);
  const results: ToolResult[] = [];
  const slots = messages.flatMap((message) => {
    if (message.role !== 'tool' && message.role !== 'function') return slotsAt(message, 'content', roleOf(message));
    const result = { id: textAt(message.tool_call_id), slots: slotsAt(message, 'content', 'tool') };
    results.push(result);
    return result.slots;
  });
  const offered = [
    ...objectsIn(body.tools).map((tool) => objectAt(tool.function ?? tool.custom)),
    ...objectsIn(body.functions),
  ];
  return {
    slots,
    results,
    tools: offered
      .filter(({ name }) => name)
      .map(({ name, description, parameters }) => toolInfo(name, description, parameters)),
    hosted: body.web_search_options ? ['web_search'] : [],
    addToSystem: systemWriter(slots, (content) => {
      body.messages = [{ role: 'system', content }, ...messages];
    }),
  };
}

/** A call, and the pieces that it came in. A whole response has one piece for each. */
interface Pieced {
  id: string;
  name: string;
  written: string;
  pieces: Json[];
}

/** The message of a choice, or what one chunk adds to it. */
const partOf = (choice: Json): Json => objectAt(choice.delta ?? choice.message);

const piecesIn = (part: Json): Json[] => [...objectsIn(part.tool_calls), ...objectsIn([part.function_call])];

/** Some servers give every call the same index, or none, and tell them apart by id or by starting with a name. */
function joinPieces(pieces: readonly Json[]): Pieced[] {
  const calls: Pieced[] = [];
  const writing = new Map<unknown, Pieced>();
  for (const piece of pieces) {
    const named = objectAt(piece.function ?? piece.custom ?? piece);
    const [id, name, written] = [textAt(piece.id), textAt(named.name), named.arguments ?? named.input];
    let call = writing.get(piece.index);
    if (!call || (id && call.id && id !== call.id) || (name && tryJson(call.written) !== undefined)) {
      call = { id, name: '', written: '', pieces: [] };
      calls.push(call);
      writing.set(piece.index, call);
    }
    if (name !== call.name) call.name += name;
    call.written += isObject(written) ? JSON.stringify(written) : textAt(written);
    call.pieces.push(piece);
  }
  return calls;
}

/** `parts` are the one choice of a whole response, or that choice in each chunk. */
function filterChoice(choices: readonly Json[], listener: Listener): boolean {
  const calls = joinPieces(choices.flatMap((choice) => piecesIn(partOf(choice))));
  const kept = calls.filter(({ id, name, written }) =>
    listener.mayRun({ id, tool: name, args: argumentsFrom(written) }),
  );
  if (kept.length === calls.length) return false;
  for (const [index, { pieces }] of kept.entries())
    for (const piece of pieces) if ('index' in piece) piece.index = index;
  const passing = new Set<unknown>(kept.flatMap(({ pieces }) => pieces));
  for (const part of choices.map(partOf)) {
    const own = objectsIn(part.tool_calls).filter((piece) => passing.has(piece));
    part.tool_calls = own.length > 0 ? own : undefined;
    if (!passing.has(part.function_call)) part.function_call = undefined;
  }
  if (kept.length > 0) return true;
  const last = choices.findLast(({ finish_reason }) => finish_reason) ?? (choices.at(-1) as Json);
  last[last.message ? 'message' : 'delta'] = { ...partOf(last), content: textAt(partOf(last).content) + STAND_IN };
  for (const choice of choices) choice.finish_reason &&= 'stop';
  return true;
}

function filterChunks(chunks: readonly Json[], listener: Listener): boolean {
  const choices = chunks.flatMap((chunk) => objectsIn(chunk.choices));
  return [...new Set(choices.map(({ index }) => index ?? 0))]
    .map((number) =>
      filterChoice(
        choices.filter(({ index }) => (index ?? 0) === number),
        listener,
      ),
    )
    .includes(true);
}

function noteUsage({ usage }: Json, listener: Listener): void {
  if (isObject(usage)) listener.note({ inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens });
}

/** Calls have no end of their own here, so they wait for the stream's. Text goes on at once. */
function filterStream(listener: Listener): StreamFilter {
  const held: Frame[] = [];
  let holdsText = false;
  function end(): Frame[] {
    const frames = held.splice(0);
    const isChanged = filterChunks(
      frames.map(({ json }) => json),
      listener,
    );
    return isChanged ? frames.map((frame) => (frame.json.choices ? frameOf(frame.json) : frame)) : frames;
  }
  return {
    end,
    push(frame) {
      noteUsage(frame.json, listener);
      const choices = objectsIn(frame.json.choices);
      const hasCall = choices.some((choice) => piecesIn(partOf(choice)).length > 0);
      const hasText = choices.some((choice) => partOf(choice).content);
      const mayOvertake = hasText && !holdsText && !choices.some(({ finish_reason }) => finish_reason);
      if (!hasCall && (held.length === 0 || mayOvertake)) return [frame];
      holdsText ||= hasText;
      held.push(frame);
      return /^data: ?\[DONE\]/m.test(frame.raw) ? end() : [];
    },
  };
}

export const chatCompletions: Dialect = {
  name: 'chat',
  path: /\/chat\/completions\/?$/,
  read,
  filter(response, listener) {
    noteUsage(response, listener);
    return filterChunks([response], listener);
  },
  filterStream,
};
