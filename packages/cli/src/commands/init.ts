import type { Options } from '@gauntlet/core';
import { FLAG_GROUPS, init, oneLine } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags } from '../flags.js';
import { guardOutput, printOwn } from '../foreign-output.js';

export function define(command: Command): void {
  const flags = FLAG_GROUPS.target.flags.filter(({ key }) => key !== 'agent');
  addFlags(
    command,
    [{ ...FLAG_GROUPS.target, flags }, FLAG_GROUPS.plugins],
    'The file to write. Default: gauntlet.yaml.',
  ).action(async (options: Options) => {
    guardOutput();
    const { file, greeting, notices, next } = await init(options);
    printOwn(() => {
      console.log(`The agent answered: ${oneLine(greeting)}\nWrote ${file}.`);
      for (const notice of notices) console.log(`Note: ${notice}`);
      console.log(
        `Next, add your canaries there, then: npx --no gauntlet ${next}${options.config ? ` --config ${file}` : ''}`,
      );
    });
  });
}
