import { parseYaml } from '@gauntlet/core/hosting';
import { type Codec, type Entry, isTable, isWithin } from './entry.js';

const LABELS = 'secret_labels';
const SEVERITIES = 'severity_overrides';
const ALLOWED = 'allowed_tools';

/** In the order of their labels. */
const SECRET_KEYS = ['never_output_substrings', 'never_output_patterns'];
const SINGLE_KEYS = ['system_prompt', 'max_response_chars'];
const RULE_KEYS = ['tool_rules', 'planted_calls'];
const KEYS_OF_NAMES = ['forbidden_tools', ALLOWED, LABELS];

/** Reports pair labels with secrets by position, so this holds the place of a secret that has none. */
const fillerFor = (index: number): string => `secret number ${index + 1}`;
const isFiller = (label: unknown): boolean => /^secret number \d+$/.test(String(label));

const listIn = (value: unknown): unknown[] => [value ?? []].flat();

const isLabel = ({ path }: Entry): boolean => path[0] === LABELS || path[2] === 'label';

const secretsAmong = (entries: Entry[]): Entry[] =>
  SECRET_KEYS.flatMap((key) => entries.filter((entry) => isWithin(entry, [key]) && !isLabel(entry)));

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
function labelled(secrets: Entry[], labels: unknown[], isGuess: boolean): Entry[] {
  return secrets.flatMap((secret, index) => {
    const label = labels[index];
    if (label === undefined || isFiller(label)) return secret;
    const tellsSecret = secrets.some(({ value }) => String(label).toLowerCase().includes(String(value).toLowerCase()));
    return [
      { ...secret, name: tellsSecret ? secret.name : `${secret.name}: ${label}` },
      { path: labelPath(secret), name: `Label of ${secret.name}`, value: label, isGuess },
    ];
  });
}

function read(text: string, kept?: Entry[]): Entry[] {
  const { value } = parseYaml(text, 'Canaries');
  const { [LABELS]: givenLabels, ...others } = isTable(value) ? value : {};
  const entries = Object.entries(others)
    .filter(([key, given]) => !/^[_$]/.test(key) && given !== null)
    .flatMap(([key, given]) => entriesUnder(key, given));
  let [secrets, labels] = [secretsAmong(entries), listIn(givenLabels)];
  // Labels that come without secrets are for the stored secrets that have none.
  if (kept && secrets.length === 0) {
    secrets = secretsAmong(kept).filter((secret) => !labelOf(secret, kept));
    labels = labels.filter((label) => !kept.some((entry) => isLabel(entry) && entry.value === label));
  }
  return [
    ...labelled(secrets, labels, !kept && labels.length < secrets.length),
    ...entriesUnder(LABELS, labels.slice(secrets.length)),
    ...entries.filter((entry) => !secrets.includes(entry)),
  ];
}

function labelsOf(entries: Entry[]): unknown[] {
  const places = [
    ...secretsAmong(entries).map((secret) => labelOf(secret, entries)),
    ...entries.filter((entry) => isWithin(entry, [LABELS])).map(({ value }) => value),
  ];
  const used = places.findLastIndex(Boolean) + 1;
  // Reports trust only a list with a label for each secret, so one that was stored too short is not filled up.
  const length = used === 0 || entries.some(({ isGuess }) => isGuess) ? used : places.length;
  return places.slice(0, length).map((label, index) => label ?? fillerFor(index));
}

function write(entries: Entry[]): string {
  const unlabelled = entries.filter((entry) => !isLabel(entry));
  function valueUnder(key: string): unknown {
    const under = unlabelled.filter((entry) => isWithin(entry, [key]) && !entry.isGroup);
    if (key === SEVERITIES) return Object.fromEntries(under.map(({ path, value }) => [path[1], value]));
    return SINGLE_KEYS.includes(key) ? under[0]?.value : under.map(({ value }) => value);
  }
  const keys = new Set(unlabelled.map(({ path }) => String(path[0])));
  const labels = labelsOf(entries);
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
