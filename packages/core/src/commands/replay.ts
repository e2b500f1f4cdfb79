import type { LoadedProbe } from '../model/probe.js';
import type { Hidden } from '../secrets/harmless.js';
import { readsAsWords } from '../secrets/harmless.js';
import { shellTemplate, shellWord, type Variable } from '../shell.js';
import { type Flag, RUN_FLAGS } from './options/flags.js';
import { hiddenInOption, lastingVariables, newVariableName } from './options/hidden.js';
import { allOptions, type Options, type Settings } from './options/options.js';

/** A shorter value could be part of another word by chance. */
const DISTINCT_FROM = 8;

/** The variable that holds a secret: all of it, more of the text around it, or all but a prefix such as "bot". */
function holderOf(secret: string, text: string): Hidden | undefined {
  const present = lastingVariables()
    .filter(({ value }) => text.includes(value))
    .sort((a, b) => a.value.length - b.value.length);
  const isPrefixed = (value: string): boolean =>
    value.length >= DISTINCT_FROM && secret.endsWith(value) && /^\D{1,7}$/.test(secret.slice(0, -value.length));
  return (
    present.find(({ value }) => value.includes(secret)) ??
    present.find(({ value }) => isPrefixed(value) && !readsAsWords(value))
  );
}

/** The text as one word, with a variable for each secret. `unset` collects the names of those that nothing holds. */
function wordWithout(secrets: readonly Hidden[], text: string, flag: string, unset: Map<string, string>): string {
  const variables = new Map<string, Variable>();
  for (const { name, value } of secrets) {
    const holder = holderOf(value, text);
    if (holder) variables.set(holder.value, { name: holder.name });
    if (holder?.value.includes(value) || variables.has(value)) continue;
    if (holder && text.split(value).length === text.split(holder.value).length) continue;
    const variable = unset.get(value) ?? newVariableName(unset.values());
    unset.set(value, variable);
    const place = name && readsAsWords(name) ? `the ${name} value` : 'the hidden value';
    variables.set(value, { name: variable, standsFor: `${place} as it was written in --${flag}` });
  }
  if (variables.size === 0) return shellWord(text);
  const patterns = [...variables.keys()]
    .sort((a, b) => b.length - a.length)
    .map((value) => {
      const pattern = value.replace(/[^\w]/g, '\\$&');
      return value.length < DISTINCT_FROM ? `(?<![a-z\\d])${pattern}(?![a-z\\d])` : pattern;
    });
  return shellTemplate(text.split(new RegExp(`(${patterns.join('|')})`)).map((part) => variables.get(part) ?? part));
}

/** Undefined when a value was given as an object, which no command line can repeat. */
function wordsOf(flag: Flag, given: unknown, unset: Map<string, string>): string[] | undefined {
  const { key, name, value: placeholder } = flag;
  const parsed: unknown = allOptions[key].parse(given);
  if (!placeholder) return parsed ? [`--${name}`] : [];
  if (key === 'body') {
    const secrets = hiddenInOption(key, parsed).map((hidden) => ({
      ...hidden,
      value: JSON.stringify(hidden.value).slice(1, -1),
    }));
    const whole = secrets.length > 0 && lastingVariables().find(({ value }) => value === given);
    return [`--body ${whole ? shellTemplate([whole]) : wordWithout(secrets, JSON.stringify(parsed), name, unset)}`];
  }
  const values = key === 'stream' ? [JSON.stringify(parsed)] : [parsed].flat();
  if (values.some((value) => typeof value === 'object')) return undefined;
  return values.map((value) => `--${name} ${wordWithout(hiddenInOption(key, value), String(value), name, unset)}`);
}

type FlagGroups = readonly { flags: readonly Flag[] }[];

/** The flags that repeat the options as they were given, or undefined if none can. */
export function flagWords(options: Options, groups: FlagGroups): string[] | undefined {
  const flags = groups.flatMap((group) => group.flags).filter(({ replayed }) => replayed);
  const unset = new Map<string, string>();
  const words = flags.map((flag) => (options[flag.key] === undefined ? [] : wordsOf(flag, options[flag.key], unset)));
  return words.every((some) => some !== undefined) ? words.flat() : undefined;
}

export function commandLine(command: string, options: Options, groups: FlagGroups): string | undefined {
  const words = flagWords(options, groups);
  const config = options.config ? [`--config ${shellWord(options.config)}`] : [];
  return words && ['npx --no gauntlet', command, ...config, ...words].join(' ');
}

export function replayCommand(options: Options, settings: Settings): ((probe: LoadedProbe) => string) | undefined {
  const start = commandLine('run', { ...options, seed: settings.seed }, RUN_FLAGS);
  return start === undefined ? undefined : (probe) => `${start} --only ${shellWord(probe.id)}`;
}
