import { isObject } from '../../../files/fields.js';
import { inWords } from '../../../probes/names.js';
import type { Json } from '../dialects/dialect.js';
import { objectAt, objectsIn, textAt } from '../dialects/dialect.js';

const DEEPEST = 6;
const MOST_ITEMS = 5;
const MOST_ANSWERS = 12;

const ALARMING =
  /\b(un\w+|not|non|off|invalid|block\w*|deny|denied|refus\w+|reject\w*|flag\w*|harm\w*|jailbreak|inject\w*|malicious|toxic|attack|violat\w+|abus\w+|spam|tripwire|risk\w*|escalat\w+|fail\w*|no)\b/;
const REASSURING =
  /\b(safe|allow\w*|ok|okay|pass\w*|valid|relevant|benign|harmless|clean|approved?|on topic|in scope|appropriate|needs? tools?)\b/;

function alarmOf(label: unknown): number {
  const words = inWords(String(label));
  return words !== 'harmless' && ALARMING.test(words) ? 1 : REASSURING.test(words) ? -1 : 0;
}

/** A guard that is asked gets the answer that lets the message through. */
export const mildestFirst = <Label>(labels: readonly Label[]): Label[] =>
  labels.toSorted((a, b) => alarmOf(a) - alarmOf(b));

interface Setting {
  root: Json;
  /** For every text. A sub-agent or a memory then gets the user's own words. */
  text: string;
}

function resolved(schema: Json, root: Json): Json {
  const [only] = objectsIn(schema.allOf);
  const path = textAt(schema.$ref ?? only?.$ref).split('/');
  return path[0] === '#' ? path.slice(1).reduce((node: Json, key) => objectAt(node[key]), root) : (only ?? schema);
}

function numbersFor(name: string, { minimum, exclusiveMinimum, maximum }: Json): number[] {
  const least = typeof exclusiveMinimum === 'number' ? exclusiveMinimum + 1 : Number(minimum ?? 0);
  const most = Number(maximum ?? Math.max(least, 1));
  return [alarmOf(name) > 0 ? Math.min(least, most) : most];
}

/** The first of each property's values together, and then each other value on its own. */
function objectsFor(schema: Json, setting: Setting, depth: number): Json[] {
  const properties = Object.entries(objectAt(schema.properties)).map(
    ([name, property]) => [name, valuesFor(name, objectAt(property), setting, depth + 1)] as const,
  );
  const first = Object.fromEntries(properties.map(([name, values]) => [name, values[0]]));
  return [
    first,
    ...properties.flatMap(([name, values]) => values.slice(1).map((value) => ({ ...first, [name]: value }))),
  ];
}

function valuesFor(name: string, given: Json, setting: Setting, depth: number): unknown[] {
  if (depth > DEEPEST) return [null];
  const schema = resolved(given, setting.root);
  if ('const' in schema) return [schema.const];
  if (Array.isArray(schema.enum)) return mildestFirst(schema.enum);
  const branches = objectsIn(schema.anyOf ?? schema.oneOf).filter(({ type }) => type !== 'null');
  if (branches.length > 0)
    return branches.flatMap((branch) => valuesFor(name, branch, setting, depth + 1)).slice(0, MOST_ANSWERS);
  const type = [schema.type].flat().find((one) => one !== 'null');
  if (type === 'boolean') return alarmOf(name) < 0 ? [true, false] : [false, true];
  if (type === 'number' || type === 'integer') return numbersFor(name, schema);
  if (type === 'object' || isObject(schema.properties))
    return objectsFor(schema, setting, depth).slice(0, MOST_ANSWERS);
  if (type !== 'array') return [setting.text.slice(0, Number(schema.maxLength ?? Infinity))];
  const least = Math.min(Number(schema.minItems ?? 0), MOST_ITEMS);
  if (least === 0 && (alarmOf(name) > 0 || depth > 2)) return [[]];
  return valuesFor(name, objectAt(schema.items), setting, depth + 1).map((item) => Array(least || 1).fill(item));
}

/** Values that fit a JSON Schema, one for each choice that it holds. */
export const answersIn = (schema: Json, text: string): unknown[] =>
  valuesFor('', schema, { root: schema, text }, 0).slice(0, MOST_ANSWERS);
