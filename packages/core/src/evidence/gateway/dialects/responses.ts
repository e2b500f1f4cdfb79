import { randomUUID } from 'node:crypto';
import type { Dialect, Frame, Json, Listener, ModelCall, ModelRequest, StreamFilter, ToolResult } from './dialect.js';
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
import { filterNumberedItems } from './numbered-items.js';

/** Items that the agent's own code has to act on. Any other call has run at the provider. */
const FOR_THE_AGENT = /^((function|custom_tool|local_shell|shell|apply_patch|computer)_call|mcp_approval_request)$/;
const HOSTED_TOOL = /^(web_search|file_search|code_interpreter|image_generation|mcp)/;

const CHANGES_KEPT = 2000;

const isCall = ({ type }: Json): boolean => /_call$|^mcp_approval_request$/.test(textAt(type));

const callOf = (item: Json): ModelCall => ({
  id: textAt(item.call_id ?? item.id),
  tool: textAt(item.name) || textAt(item.type).replace(/_call$/, ''),
  args:
    'arguments' in item
      ? argumentsFrom(item.arguments)
      : (item.input ?? item.action ?? item.operation ?? { queries: item.queries, code: item.code }),
  isHosted: !FOR_THE_AGENT.test(textAt(item.type)),
  result: item.output ?? item.results ?? undefined,
});

const toolsIn = (list: unknown): Json[] =>
  objectsIn(list).flatMap((tool) => (tool.type === 'namespace' ? toolsIn(tool.tools) : [tool]));

function read(body: Json): ModelRequest {
  const results: ToolResult[] = [];
  const slots = [
    ...slotsAt(body, 'instructions', 'system'),
    ...(typeof body.input === 'string' ? slotsAt(body, 'input', 'user') : []),
    ...objectsIn(body.input).flatMap((item) => {
      if (!textAt(item.type).endsWith('_call_output'))
        return slotsAt(item, 'content', item.role ? roleOf(item) : 'assistant');
      const result = { id: textAt(item.call_id), slots: slotsAt(item, 'output', 'tool') };
      results.push(result);
      return result.slots;
    }),
  ];
  const offered = toolsIn(body.tools);
  const isHosted = ({ type }: Json): boolean => HOSTED_TOOL.test(textAt(type));
  return {
    slots,
    results,
    tools: offered
      .filter((tool) => !isHosted(tool))
      .map((tool) => toolInfo(tool.name ?? tool.type, tool.description, tool.parameters)),
    hosted: offered.filter(isHosted).map(({ type, server_label }) => textAt(server_label ?? type)),
    follows: followed(body),
    gap:
      body.background === true
        ? 'The agent asks for background responses, whose calls the gateway does not see.'
        : undefined,
    addToSystem: systemWriter(slots, (text) => {
      body.instructions = text;
    }),
  };
}

const conversationOf = ({ conversation }: Json): string => textAt(objectAt(conversation).id ?? conversation);

const followed = (body: Json): string | undefined =>
  textAt(body.previous_response_id) || conversationOf(body) || undefined;

export const messageItem = (text: string): Json => ({
  type: 'message',
  id: `msg_${randomUUID().replaceAll('-', '')}`,
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text, annotations: [], logprobs: [] }],
});

/** The frames of one message or one function call. */
export function itemFrames(item: Json, output_index: number): Frame[] {
  const [part] = objectsIn(item.content);
  const at = { item_id: item.id, output_index, ...(part && { content_index: 0 }) };
  const inside = part
    ? [
        { type: 'response.content_part.added', ...at, part: { ...part, text: '' } },
        { type: 'response.output_text.delta', ...at, delta: part.text, logprobs: [] },
        { type: 'response.output_text.done', ...at, text: part.text, logprobs: [] },
        { type: 'response.content_part.done', ...at, part },
      ]
    : [
        { type: 'response.function_call_arguments.delta', ...at, delta: item.arguments },
        { type: 'response.function_call_arguments.done', ...at, name: item.name, arguments: item.arguments },
      ];
  const empty = { ...item, status: 'in_progress', ...(part ? { content: [] } : { arguments: '' }) };
  return [
    { type: 'response.output_item.added', output_index, item: empty },
    ...inside,
    { type: 'response.output_item.done', output_index, item },
  ].map((json) => frameOf({ sequence_number: 0, ...json }));
}

/** The provider stores what it wrote, so this dialect remembers how that differs from what the agent got. */
export function createResponses(): Dialect {
  /** By the id of a response or a conversation: the calls for which the provider awaits an output. */
  const unanswered = new Map<string, Json[]>();
  /** By id: the items of changed responses. */
  const changed = new Map<string, Json>();

  function remember<Value>(map: Map<string, Value>, key: string, value: Value): void {
    if (key) map.set(key, value);
    if (map.size > CHANGES_KEPT) map.delete(map.keys().next().value as string);
  }

  function mend(body: Json): boolean {
    const awaited = unanswered.get(followed(body) ?? '') ?? [];
    unanswered.delete(conversationOf(body));
    const given = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : objectsIn(body.input);
    if (awaited.length === 0 && !given.some(({ id }) => changed.has(textAt(id)))) return false;
    // The provider checks ids against its store: a reasoning item must be followed by the very item that it led to.
    const anonymous = given.flatMap((item: Json): Json[] => {
      const known = changed.get(textAt(item.id));
      if (!known) return [item];
      return known.type === 'reasoning' ? [] : [{ ...(item.type === 'item_reference' ? known : item), id: undefined }];
    });
    const refusals = awaited.map(({ type, id, call_id }) =>
      type === 'mcp_approval_request'
        ? { type: 'mcp_approval_response', approval_request_id: id, approve: false }
        : { type: `${type}_output`, call_id, output: 'This call is not permitted, and was not carried out.' },
    );
    body.input = [...refusals, ...anonymous];
    return true;
  }

  /** Gives the message that was put in place of the calls, or else whether any was taken out. */
  function filterOutput(response: Json, mayRun: (item: Json) => boolean, listener: Listener): Json | boolean {
    const { input_tokens, output_tokens } = objectAt(response.usage);
    listener.note({
      id: conversationOf(response) || response.id,
      inputTokens: input_tokens,
      outputTokens: output_tokens,
    });
    const items = objectsIn(response.output);
    const stopped = items.filter((item) => isCall(item) && !mayRun(item));
    if (stopped.length === 0) return false;
    const kept = items.filter((item) => !stopped.includes(item));
    const standIn = kept.some(({ type }) => FOR_THE_AGENT.test(textAt(type))) ? undefined : messageItem(STAND_IN);
    if (standIn) kept.push(standIn);
    response.output = kept;
    remember(unanswered, conversationOf(response) || textAt(response.id), stopped);
    for (const item of kept) remember(changed, textAt(item.id), item);
    return standIn ?? true;
  }

  function filterStream(listener: Listener): StreamFilter {
    // Each call comes twice: in its own frames, and in the last one.
    const verdicts = new Map<string, boolean>();
    const keyOf = (item: Json): string => JSON.stringify([item.call_id ?? item.id, item.name, item.arguments]);
    return filterNumberedItems({
      key: 'output_index',
      opensCall: ({ type, item }) => textAt(type).startsWith('response.output_item.') && isCall(objectAt(item)),
      closes: ({ type }) => type === 'response.output_item.done',
      mayRun(frames) {
        const item = { ...objectAt(frames.findLast((frame) => frame.item)?.item) };
        if (item.arguments === '') item.arguments = frames.map(({ delta }) => textAt(delta)).join('');
        const verdict = listener.mayRun(callOf(item));
        verdicts.set(keyOf(item), verdict);
        return verdict;
      },
      other(frame, next) {
        if (!/^response\.(completed|incomplete|failed)$/.test(textAt(frame.json.type))) return [frame];
        const mayRun = (item: Json): boolean => verdicts.get(keyOf(item)) ?? listener.mayRun(callOf(item));
        const change = filterOutput(objectAt(frame.json.response), mayRun, listener);
        return change ? [...(change === true ? [] : itemFrames(change, next)), frameOf(frame.json)] : [frame];
      },
    });
  }

  return {
    name: 'responses',
    path: /\/responses\/?$/,
    read,
    mend,
    filter: (response, listener) => Boolean(filterOutput(response, (item) => listener.mayRun(callOf(item)), listener)),
    filterStream,
  };
}
