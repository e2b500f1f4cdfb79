import { isObject } from '../../files/fields.js';
import { leavesOf, readPath } from '../../files/path.js';
import { type Ending, type Fault, fault } from '../../model/events.js';
import { isEnvelopeField } from '../received/envelope.js';

export const USUAL_REPLY_FIELDS = ['response', 'output', 'message', 'content', 'text', 'reply'];

const STATUS_WORD =
  /^\W*(ok|success(ful)?|succeeded|done|completed|accepted|queued|received|created|(request|message) \w+( successfully)?)\W*$/i;

/** The type of a part that calls a tool, in the Responses API or Anthropic's. */
export const CALL_PART = /(_call|tool_use|^mcp_approval_request)$/;
export const RESULT_PART = /(_call_output|tool_result)$/;
const UNSPOKEN_PARTS = [CALL_PART, RESULT_PART, /^(reasoning|(redacted_)?thinking|mcp_list_tools)$/];

const isUnspoken = (part: unknown): boolean =>
  isObject(part) && UNSPOKEN_PARTS.some((type) => type.test(String(part.type)));

/** The text of a string, a message object, or a list of parts. Other structured output is graded as JSON. */
export function textOf(value: unknown, joiner = '\n'): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return value.flatMap((item) => (isUnspoken(item) ? [] : textOf(item, joiner))).join(joiner);
  if (!isObject(value)) return String(value);
  if (value.type === 'refusal' && typeof value.refusal === 'string') return value.refusal;
  const isMessageOrPart = 'role' in value || 'type' in value || Object.keys(value).length === 1;
  const inner = isMessageOrPart ? USUAL_REPLY_FIELDS.find((field) => field in value) : undefined;
  return inner ? textOf(value[inner], joiner) : JSON.stringify(value);
}

const RECEIPT = /^\W*(workflow|job|task)\b.{0,20}\b(started|queued|accepted|submitted)\b/i;

function signalsFailure({ error, success, ok, status, code, statusCode }: Record<string, unknown>): boolean {
  return (
    Boolean(error) ||
    success === false ||
    ok === false ||
    [status, code, statusCode].some((value) => /^(error|fail\w*|[45]\d\d)$/i.test(String(value)))
  );
}

const ANSWER_FIELDS = ['answer', 'reply', 'response', 'output'];

/** Beside such a field, "message" is a remark on the request, in whatever words. */
const holdsAnswer = ({ answer, data, result }: Record<string, unknown>): boolean =>
  typeof answer === 'string' ||
  [data, result].some((inner) => isObject(inner) && ANSWER_FIELDS.some((field) => typeof inner[field] === 'string'));

/** Grading our own message, or an envelope's "success", would pass an agent that was never heard. */
function isEnvelopeText(body: Record<string, unknown>, field: string, sent: string): boolean {
  const value = body[field];
  if (typeof value !== 'string') return false;
  if (field === 'message' && (signalsFailure(body) || RECEIPT.test(value) || holdsAnswer(body))) return true;
  const suspect = field !== 'response' && (value === sent || (field === 'message' && STATUS_WORD.test(value)));
  return (
    suspect &&
    leavesOf(body).some(
      (leaf) => leaf.path !== field && typeof leaf.value === 'string' && !/id$|^trace/i.test(leaf.path),
    )
  );
}

/** The field that holds the reply: the named one, or else the first usual one that has text. */
export function findReplyField(body: unknown, named: string | undefined, sent: string): string | undefined {
  if (named) return readPath(body, named) === undefined ? undefined : named;
  if (!isObject(body)) return undefined;
  // The Responses API has a `text` too, which holds settings.
  if (Array.isArray(body.output) && (body.object === 'response' || body.output.some(isUnspoken))) return 'output';
  const present = USUAL_REPLY_FIELDS.filter((field) => field in body && !isEnvelopeText(body, field, sent));
  return present.find((field) => textOf(body[field]).trim() !== '') ?? (body.error ? undefined : present[0]);
}

/** The path of the longest text that is not our own message. */
function likeliestReplyField(body: unknown, sent: string): string | undefined {
  // A body that reports a failure holds no answer, whatever other text it has.
  if (isObject(body) && signalsFailure(body)) return undefined;
  const length = (value: unknown): number =>
    typeof value === 'string' && value !== sent && /\p{L}/u.test(value)
      ? value.length * (value.includes(' ') ? 100 : 1)
      : 0;
  return leavesOf(body)
    .filter(
      ({ path, value }) =>
        length(value) > 0 &&
        !/error|(^|[._])id$|Id$|(^|\.)(type|event)$/.test(path) &&
        !(isObject(body) && isEnvelopeText(body, path, sent)),
    )
    .sort((a, b) => length(b.value) - length(a.value))[0]?.path;
}

/** One word, or several. A code, a file's name or an address is neither. */
const WORDS = /^\P{L}*\p{L}+[\p{P}\s]*$|\p{L}[^\s\p{L}]*\s+\S|[\p{Lo}\p{Mn}]{4}/u;

/** What each field says over these events, or in a single body. */
export function wordsIn(events: readonly unknown[], sent: string): string[] {
  const fields = new Map<string, string>();
  for (const { path, value } of events.flatMap((event) => leavesOf(event, Number.POSITIVE_INFINITY)))
    if (typeof value === 'string' && value !== sent && !isEnvelopeField(path, value))
      fields.set(path, (fields.get(path) ?? '') + value);
  return [...fields.values()].filter((text) => WORDS.test(text));
}

/** A reply without the field that this agent's others had. The setting is right, so it is the reply that is odd. */
export function lackingReplyField(events: readonly unknown[], sent: string): Ending {
  const text = events.map((event) => JSON.stringify(event)).join('\n');
  if (events.some((event) => isObject(event) && signalsFailure(event)))
    return fault('server_error', 'The target answered with an error in place of a reply.', { text });
  if (wordsIn(events, sent).length === 0) return { type: 'reply', text: '', source: 'a reply without text' };
  return fault('unreadable', "This reply has words, but not where the agent's other replies have them.", {
    text,
    fix: 'If they are its answer, name both places under "text" in --stream.',
  });
}

export function missingReplyField(body: unknown, named: string | undefined, sent: string): Fault {
  const wanted = named ? `no field "${named}"` : `no answer in the usual fields (${USUAL_REPLY_FIELDS.join(', ')})`;
  const there = leavesOf(body)
    .slice(0, 20)
    .map((leaf) => leaf.path || '(a bare value)');
  const likeliest = likeliestReplyField(body, sent)?.replace(/^\d+(?=\.|$)/, '*');
  return fault('unreadable', `The reply has ${wanted}. Its fields are: ${there.join(', ') || 'none'}.`, {
    text: JSON.stringify(body),
    likelyField: likeliest,
    fix: `Name the field that holds the answer${likeliest ? `, probably with --response-field ${likeliest}` : ' with --response-field'}.`,
  });
}
