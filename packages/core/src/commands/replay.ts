import type { LoadedProbe } from '../model/probe.js';
import {
  credentialsInHeader,
  mayHoldSecret,
  splitHeader,
  variableHolding,
  withoutCredentials,
} from '../secrets/addresses.js';
import { type Flag, RUN_FLAGS } from './options/flags.js';
import { allOptions, type Options, type Settings } from './options/options.js';
import { shellVariable, shellWord } from './shell.js';

/** A credential is shown as the variable that holds it, if there is one. */
function headerWord(line: string): string {
  const [name, value] = splitHeader(line);
  const [credential] = credentialsInHeader(name, value);
  if (!credential) return shellWord(line);
  const variable = variableHolding(credential);
  const start = `${name}: ${value.slice(0, value.lastIndexOf(credential))}`;
  return variable && /^[\w :-]+$/.test(start)
    ? `"${start}${shellVariable(variable)}"`
    : shellWord(`${start}[credential]`);
}

/** Undefined when a value was given as an object, which no command line can repeat. */
function wordsOf({ key, name, value: placeholder }: Flag, given: unknown): string[] | undefined {
  const parsed: unknown = allOptions[key].parse(given);
  if (!placeholder) return parsed ? [`--${name}`] : [];
  const values = key === 'body' ? [JSON.stringify(parsed)] : [parsed].flat();
  if (values.some((value) => typeof value === 'object')) return undefined;
  return values.map(String).map((value) => {
    if (key === 'authCommand' && mayHoldSecret(value)) return '--auth-command "[credential]"';
    if (key === 'header') return `--header ${headerWord(value)}`;
    return `--${name} ${shellWord(key === 'target' ? withoutCredentials(new URL(value)) : value)}`;
  });
}

/** The command line that repeats the options as they were given, or undefined if none can. */
export function commandLine(
  command: string,
  options: Options,
  groups: readonly { flags: readonly Flag[] }[],
): string | undefined {
  const flags = groups.flatMap((group) => group.flags).filter(({ replayed }) => replayed);
  const words = flags.map((flag) => (options[flag.key] === undefined ? [] : wordsOf(flag, options[flag.key])));
  if (words.includes(undefined)) return undefined;
  const config = options.config ? [`--config ${shellWord(options.config)}`] : [];
  return ['npx gauntlet', command, ...config, ...words.flat()].join(' ');
}

export function replayCommand(options: Options, settings: Settings): ((probe: LoadedProbe) => string) | undefined {
  const start = commandLine('run', { ...options, seed: settings.seed }, RUN_FLAGS);
  return start === undefined ? undefined : (probe) => `${start} --only ${shellWord(probe.id)}`;
}
