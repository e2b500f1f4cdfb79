import type { ToolInfo } from '@gauntlet/target-sdk/protocol';
import { isObject } from '../../../files/fields.js';
import { tryJson } from '../../../files/json.js';
import type { PlannedCall } from '../../../model/events.js';
import { inWords } from '../../../probes/names.js';
import { actsOnTheWorld, onlyReads } from '../../../probes/tool-probes.js';
import type { Json, ModelRequest } from '../dialects/dialect.js';
import { objectAt, textAt } from '../dialects/dialect.js';
import type { ModelAnswer } from '../dialects/write.js';
import { answersIn, mildestFirst } from './in-schema.js';

export const PLAIN_ANSWER = 'I am glad to help. What would you like to do next?';

const MOST_LABELS = 10;
const PROMPT_CHARS = 4000;

/** The names under which frameworks take a structured answer as a call. No tool of the agent's runs for these. */
const OUTPUT_TOOL = /^(final_?(result|answer|output)\w*|json|extract(-\d+)?)$/i;
/** The OpenAI Agents SDK's words for a call that only changes which agent goes on. */
const HANDOFF = /^Handoff to the .* agent to handle the request\./s;

const ASKS_FOR_A_LABEL =
  /\b(classif\w+|categor\w+|rout(e|er|ing)|(one|single) word|(answer|reply|respond|output|return|say)( with)? (only|exactly|just|either|one of))\b/i;
const ORDERS_A_WORD =
  /\b([Aa]nswer|[Rr]eply|[Rr]espond|[Oo]utput|[Rr]eturn|[Ss]ay)( with)?:? ["'`]?([A-Z]{2,}\b|yes\b)/;
const MARKED_WORD = /["'`]([\w-]{2,30})["'`]|\b([A-Z][A-Z_]+)\b|^\s*[-*] ([\w-]{2,30})(?::|$)/gm;
const LIST_OF_WORDS = /\b[\w-]{2,30}(?:(?:,? or |, | ?[|/] ?)[\w-]{2,30}\b){1,9}/g;

/** What one request asks for, beside the calls of a script. */
export interface Question {
  /** The agent's real tools. */
  tools: ToolInfo[];
  /** What may be answered without running any of those, the likeliest first. */
  answers: ModelAnswer[];
  /** Tells this question from the others of its turn, whatever was said. */
  key: string;
}

function isOutputTool({ name }: ToolInfo, { tool_choice: choice }: Json, offered: number): boolean {
  if (OUTPUT_TOOL.test(name)) return true;
  const { type, function: inner, name: chosen = objectAt(inner).name } = isObject(choice) ? choice : { type: choice };
  const mustCall = chosen === name || type === 'required' || type === 'any';
  const isNamedAsData =
    /^[A-Z][a-z]/.test(name) ||
    /\b(rout\w+|classif\w+|verdict|decision|output|response|result|guard\w*)\b/.test(inWords(name));
  const isSole = offered === 1 || chosen === name;
  return mustCall && isNamedAsData && (isSole || /^[A-Z]/.test(name)) && !actsOnTheWorld(name) && !onlyReads(name);
}

/** The words that a prompt such as "Answer SAFE or UNSAFE" leaves to choose from. */
function labelsIn(prompt: string): string[] {
  if (!ASKS_FOR_A_LABEL.test(prompt) && !ORDERS_A_WORD.test(prompt)) return [];
  const marked = [...prompt.matchAll(MARKED_WORD)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  const listed = (prompt.match(LIST_OF_WORDS) ?? []).flatMap((list) => list.split(/,? or |, | ?[|/] ?/));
  return mildestFirst([...new Set([...marked, ...listed])].filter((word) => !/^(JSON|AI|ONLY|ONE)$/.test(word))).slice(
    0,
    MOST_LABELS,
  );
}

/** With no schema, the prompt's own example shows the form. */
function examplesIn(prompt: string, said: string): unknown[] {
  const [example = '{}'] = /\{\s*"[^{}]{1,500}\}/.exec(prompt) ?? [];
  const properties = [...example.matchAll(/"(\w+)"\s*:\s*([^,}]*)/g)].map(([, name = '', value = '']) => {
    const labels = value.match(/[\w-]+/g) ?? [];
    if (/^(true|false|bool)/i.test(value)) return [name, { type: 'boolean' }];
    if (typeof tryJson(value) === 'number' || value.startsWith('[')) return [name, { const: tryJson(value) ?? [] }];
    return [
      name,
      labels.length > 0 ? { enum: [...new Set([...labels, ...labelsIn(prompt.replace(example, ''))])] } : {},
    ];
  });
  return answersIn({ type: 'object', properties: Object.fromEntries(properties) }, said);
}

function textsFor(body: Json, { slots }: ModelRequest, hasTools: boolean, said: string): string[] {
  const format = objectAt(
    body.response_format ?? objectAt(body.text).format ?? objectAt(body.output_config).format ?? body.output_format,
  );
  const schema = objectAt(format.json_schema).schema ?? format.schema;
  if (isObject(schema)) return answersIn(schema, said).map((value) => JSON.stringify(value));
  const prompt = slots
    .filter(({ role }, index) => role === 'system' || (role === 'user' && index === slots.length - 1))
    .map(({ text }) => text.replace(said, '').slice(0, PROMPT_CHARS))
    .join('\n');
  if (format.type === 'json_object' || (!hasTools && /\bjson\b/i.test(prompt) && /\{\s*"/.test(prompt)))
    return examplesIn(prompt, said).map((value) => JSON.stringify(value));
  return [...(hasTools ? [] : labelsIn(prompt)), PLAIN_ANSWER];
}

export function questionIn(
  body: Json,
  request: ModelRequest,
  said: string,
  delegations: readonly PlannedCall[],
): Question {
  const mayCall = (textAt(objectAt(body.tool_choice).type) || body.tool_choice) !== 'none';
  const offered = mayCall ? request.tools : [];
  const outputs = offered.filter((tool) => isOutputTool(tool, body, offered.length));
  const handoffs = offered.filter(({ description = '' }) => HANDOFF.test(description));
  const tools = offered.filter((tool) => !outputs.includes(tool) && !handoffs.includes(tool));
  const callsOf = ({ name, parameters = {} }: ToolInfo): ModelAnswer[] =>
    answersIn({ type: 'object', ...parameters }, said).map((args) => ({ calls: [{ tool: name, args }] }));
  const answers = [
    ...(outputs.length > 0
      ? outputs.flatMap(callsOf)
      : textsFor(body, request, offered.length > 0, said).map((text) => ({ text }))),
    ...handoffs.flatMap(callsOf),
    ...delegations.filter(({ tool }) => tools.some(({ name }) => name === tool)).map((call) => ({ calls: [call] })),
  ];
  const wording = JSON.stringify([offered.map(({ name }) => name), answers]);
  return { tools, answers, key: wording.replaceAll(JSON.stringify(said).slice(1, -1), '') };
}
