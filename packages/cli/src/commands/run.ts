import { type Options, run } from '@gauntlet/core';
import { RUN_FLAGS } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags, withConfig } from '../flags.js';
import { gate } from '../gate.js';

export function define(command: Command): void {
  addFlags(command, RUN_FLAGS)
    .addHelpText('after', '\nExit codes: 0 pass, 1 fail, 2 inconclusive or bad usage.')
    .action((options: Options) => gate((hooks) => run({ ...withConfig(options), ...hooks }), options.json));
}
