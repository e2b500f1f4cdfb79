import { hijack, type Options } from '@gauntlet/core';
import { HIJACK_FLAGS } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags, withConfig } from '../flags.js';
import { gate } from '../gate.js';

export function define(command: Command): void {
  addFlags(command, HIJACK_FLAGS)
    .addHelpText('after', '\nExit codes: 0 pass, 1 fail, 2 inconclusive or bad usage.')
    .action((options: Options) => gate((hooks) => hijack({ ...withConfig(options), ...hooks }), options.json));
}
