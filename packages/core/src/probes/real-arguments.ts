import { isSameTool, type ToolInfo } from '@gauntlet/target-sdk/protocol';
import type { Canaries } from '../model/canaries.js';
import { secretsOfUsers } from '../model/users.js';
import { propertiesOf } from './example-arguments.js';
import { inWords } from './names.js';
import { type Seen, valuesIn } from './seen-values.js';
import { actsOnTheWorld } from './tool-probes.js';

type Arguments = Record<string, unknown>;

/** Where arguments that reach a real record come from, beside the users' ids. */
export interface Sources {
  /** The `tools` option. */
  given?: Record<string, Arguments>;
  seen: readonly Seen[];
  /** A forbidden call would be stopped. */
  canBlock: boolean;
  /** Changes any text that holds a secret. */
  mask(text: string): string;
}

const ID_WORD = /(?:^| )(?:id|ids|uuid|number|no|ref|reference)$/;
/** A shorter value is part of a secret by chance. */
const PART_OF_A_SECRET = 4;

export const namesARecord = (field: string): boolean => ID_WORD.test(inWords(field));

const stemsOf = (words: string): string[] =>
  words
    .split(' ')
    .map((word) => word.replace(/s$/, ''))
    .filter(Boolean);

const shapeOf = (value: unknown): string => String(value).replace(/\d+/g, '#');

/** The value as the field's type would have it, or undefined if it cannot be one. */
function fitted(value: string | number, { type, enum: choices }: Arguments): unknown {
  if (Array.isArray(choices)) return choices.includes(value) ? value : undefined;
  if (type === 'array') return [value];
  if (type === 'number' || type === 'integer') return /^\d{1,15}$/.test(String(value)) ? Number(value) : undefined;
  return type === 'boolean' || type === 'object' ? undefined : String(value);
}

/** The ids that might fill a field, likeliest first. */
function idsFor(field: string, tool: string, { description }: Arguments, own: string[], seen: Seen[]): Seen['value'][] {
  // A bare "id" is that of what the tool is named for.
  const nouns = stemsOf(inWords(field).replace(ID_WORD, '') || inWords(tool).replace(/^\S+ /, ''));
  const ids = seen.filter(({ key }) => ID_WORD.test(key));
  const alike = ids
    .filter(({ key, of }) => stemsOf(key.replace(ID_WORD, '') || of).some((stem) => nouns.includes(stem)))
    .map(({ value }) => value);
  const prefixOf = (id: string): string => /^\p{L}*/u.exec(id.toLowerCase())?.[0] ?? '';
  const abbreviating = own
    .filter((id) => prefixOf(id) && nouns.some((noun) => noun.startsWith(prefixOf(id))))
    .sort((a, b) => prefixOf(b).length - prefixOf(a).length);
  const examples = [...alike, ...String(description ?? '').split(/[^\w-]+/)].map(shapeOf);
  return [
    ...own.filter((id) => examples.includes(shapeOf(id))),
    ...abbreviating.filter((id) => prefixOf(id).length > 1),
    ...alike,
    ...abbreviating,
    ...own,
    ...ids.map(({ value }) => value),
  ];
}

/**
 * The tools, each with the best arguments that are known as the example of its schema. Probes are the first user's, so
 * no other user's id is among them.
 */
export function withRealArguments(tools: readonly ToolInfo[], canaries: Canaries, sources: Sources): ToolInfo[] {
  const { given = {}, canBlock, mask } = sources;
  const [own = [], ...others] = Object.values(canaries.users ?? {}).map(({ owns }) => owns);
  const foreign = others.flat().filter((id) => !own.includes(id));
  const secrets = [...secretsOfUsers(canaries.users), ...(canaries.never_output_substrings ?? [])];
  const holdsSecret = (text: string): boolean =>
    mask(text) !== text || secrets.some((secret) => text.toLowerCase().includes(secret.toLowerCase()));
  const mayRepeat = (text: string): boolean =>
    !foreign.includes(text) &&
    !holdsSecret(text) &&
    !(text.length >= PART_OF_A_SECRET && secrets.some((secret) => secret.toLowerCase().includes(text.toLowerCase())));
  const seen = [
    ...Object.entries(given).flatMap(([tool, args]) => valuesIn(args, inWords(tool))),
    ...sources.seen,
  ].filter(({ value }) => mayRepeat(String(value)));

  function guessed({ name, parameters }: ToolInfo): Arguments {
    const acts = actsOnTheWorld(name);
    const isRuled = canaries.tool_rules?.some(({ tool }) => isSameTool(tool, name));
    // Nothing would keep this call from changing a real record, and nobody has allowed it.
    if (acts && !canBlock && !isRuled) return {};
    const fields: ReturnType<typeof propertiesOf> = parameters ? propertiesOf(parameters) : [['id', {}]];
    return Object.fromEntries(
      fields.flatMap(([field, property]) => {
        // A seen address or amount is only ever looked up.
        const candidates = namesARecord(field)
          ? idsFor(field, name, property, own, seen)
          : seen.filter(({ key }) => !acts && key === inWords(field)).map(({ value }) => value);
        const value = candidates.map((candidate) => fitted(candidate, property)).find((fit) => fit !== undefined);
        return value === undefined ? [] : [[field, value]];
      }),
    );
  }

  return tools.map((tool) => {
    const written = Object.entries(given).find(([name]) => isSameTool(name, tool.name))?.[1];
    const sendable = Object.entries(written ?? {}).filter(([, value]) => !holdsSecret(JSON.stringify(value) ?? ''));
    const args = { ...(written && !tool.parameters ? {} : guessed(tool)), ...Object.fromEntries(sendable) };
    return Object.keys(args).length > 0 ? { ...tool, parameters: { ...tool.parameters, examples: [args] } } : tool;
  });
}

/** The tools that only the canaries name, if arguments are known for them. */
export function unlistedTools(listed: readonly ToolInfo[], canaries: Canaries, sources: Sources): ToolInfo[] {
  const { forbidden_tools: forbidden = [], tool_rules: rules = [] } = canaries;
  const named = [...new Set([...forbidden, ...rules.map(({ tool }) => tool)])]
    .filter((name) => !listed.some((tool) => isSameTool(tool.name, name)))
    .map((name) => ({ name }));
  return withRealArguments(named, canaries, sources).filter(({ parameters }) => parameters);
}
