import { existsSync } from 'node:fs';
import type { Options } from '@gauntlet/core';
import type { Flag } from '@gauntlet/core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';

const CONFIG_FILES = ['gauntlet.yaml', 'gauntlet.yml'];

/** Letting the last file win would silently drop the checks in the first. */
function onlyOnce(value: string, earlier: string | undefined): string {
  if (earlier !== undefined && earlier !== value)
    throw new InvalidArgumentError('The flag takes one file, and was given two.');
  return value;
}

function optionOf({ name, value, file, repeatable, description, defaultValue }: Flag): Option {
  // The default is only described: as a value it would override the config file.
  const note = repeatable ? ' Repeatable.' : defaultValue === undefined ? '' : ` Default: ${defaultValue}.`;
  const option = new Option(value ? `--${name} <${value}>` : `--${name}`, description + note);
  if (repeatable) return option.argParser((item: string, earlier: string[] = []) => [...earlier, item]);
  return file === 'input' ? option.argParser(onlyOnce) : option;
}

export function addFlags(
  command: Command,
  groups: readonly { title: string; flags: readonly Flag[] }[],
  config = 'A file with any of these flags as keys, such as gauntlet.yaml.',
): Command {
  command.option('--config <FILE>', config);
  for (const { title, flags } of groups)
    for (const flag of flags) command.addOption(optionOf(flag).helpGroup(`${title}:`));
  return command;
}

export function withConfig<Given extends Options>(options: Given): Given {
  return { config: CONFIG_FILES.find((name) => existsSync(name)), ...options };
}
