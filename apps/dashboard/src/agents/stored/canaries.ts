import { parseYaml } from '@gauntlet/core/hosting';
import { type Codec, type Entry, isTable, isWithin } from './entry.js';

const SECRETS = 'never_output_substrings';
const LABELS = 'secret_labels';
const SEVERITIES = 'severity_overrides';
const ALLOWED = 'allowed_tools';

const SINGLE_KEYS = ['system_prompt', 'max_response_chars'];
const RULE_KEYS = ['tool_rules', 'planted_calls'];
const KEYS_OF_NAMES = ['forbidden_tools', ALLOWED, LABELS];

/** Reports pair labels with secrets by position, so this holds the place of a secret that has none. */
const fillerFor = (index: number): string => `secret number ${index + 1}`;
const isFiller = (label: unknown): boolean => /^secret number \d+$/.test(String(label));

const listIn = (value: unknown): unknown[] => [value ?? []].flat();

const isSecret = ({ path }: Entry): boolean => path[0] === SECRETS && path.length === 2;

const labelPath = ({ path }: Entry): string[] => [...path, 'label'];

const labelOf = (secret: Entry, entries: Entry[]): unknown =>
  entries.find((entry) => isWithin(entry, labelPath(secret)))?.value;

function itemOf(key: string, value: unknown, index: number): Entry {
  const shown = KEYS_OF_NAMES.includes(key) ? value : isTable(value) && value.tool;
  const name = KEYS_OF_NAMES.includes(key) ? key : `${key} ${index + 1}`;
  return { path: [key, JSON.stringify(value)], name: shown ? `${name}: ${shown}` : name, value };
}

function entriesUnder(key: string, value: unknown): Entry[] {
  if (key === 'system_prompt') return [{ path: [key], name: key, value }];
  if (key === 'max_response_chars') return [{ path: [key], name: `${key}: ${value}`, value }];
  if (key === SEVERITIES && isTable(value))
    return Object.entries(value).map(([kind, to]) => ({ path: [key, kind], name: `${key}: ${kind} ${to}`, value: to }));
  const items = listIn(value).map((item, index) => itemOf(key, item, index));
  // With no tool left in it, this list still forbids them all.
  return key === ALLOWED ? [{ path: [key], name: key, value: null, isGroup: true }, ...items] : items;
}

/** A label hangs on its secret, and so moves and goes with it. */
function labelled(secret: Entry, label: unknown, secrets: Entry[]): Entry[] {
  if (label === undefined || isFiller(label)) return [secret];
  const tellsSecret = secrets.some(({ value }) => String(label).toLowerCase().includes(String(value).toLowerCase()));
  return [
    { ...secret, name: tellsSecret ? secret.name : `${secret.name}: ${label}` },
    { path: labelPath(secret), name: `Label of ${secret.name}`, value: label },
  ];
}

function read(text: string, kept: Entry[] = []): Entry[] {
  const { value } = parseYaml(text, 'Canaries');
  const { [SECRETS]: givenSecrets, [LABELS]: givenLabels, ...others } = isTable(value) ? value : {};
  const own = entriesUnder(SECRETS, givenSecrets);
  // Labels that come without secrets are for the stored secrets that have none.
  const secrets = own.length > 0 ? own : kept.filter((entry) => isSecret(entry) && !labelOf(entry, kept));
  const labels = listIn(givenLabels).filter((label) => own.length > 0 || !kept.some((entry) => entry.value === label));
  return [
    ...secrets.flatMap((secret, index) => labelled(secret, labels[index], secrets)),
    ...entriesUnder(LABELS, labels.slice(secrets.length)),
    ...Object.entries(others)
      .filter(([key, given]) => !/^[_$]/.test(key) && given !== null)
      .flatMap(([key, given]) => entriesUnder(key, given)),
  ];
}

function write(entries: Entry[]): string {
  const under = (key: string): Entry[] => entries.filter((entry) => isWithin(entry, [key]) && !entry.isGroup);
  function valueUnder(key: string): unknown {
    if (SINGLE_KEYS.includes(key)) return under(key)[0]?.value;
    if (key === SEVERITIES) return Object.fromEntries(under(key).map(({ path, value }) => [path[1], value]));
    return (key === SECRETS ? entries.filter(isSecret) : under(key)).map(({ value }) => value);
  }
  const keys = new Set(entries.map(({ path }) => String(path[0])));
  const places = [
    ...entries.filter(isSecret).map((secret) => labelOf(secret, entries)),
    ...under(LABELS).map(({ value }) => value),
  ];
  const labels = places.slice(0, places.findLastIndex(Boolean) + 1).map((label, index) => label ?? fillerFor(index));
  return JSON.stringify({
    ...Object.fromEntries([...keys].map((key) => [key, valueUnder(key)])),
    [LABELS]: labels.length > 0 ? labels : undefined,
  });
}

export const canaries: Codec = {
  read,
  write,
  valueFor: ({ path: [key = ''] }, typed) =>
    RULE_KEYS.includes(key) ? listIn(parseYaml(typed, 'The new rule').value)[0] : typed,
};
