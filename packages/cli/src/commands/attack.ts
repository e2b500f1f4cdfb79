import { attack, type Options } from '@gauntlet/core';
import { ATTACK_FLAGS } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags, withConfig } from '../flags.js';
import { gate } from '../gate.js';

export function define(command: Command): void {
  addFlags(command, ATTACK_FLAGS)
    .addHelpText(
      'after',
      '\nExit codes: 0 not found, 1 a goal was reached or a finding was met on the way, 2 inconclusive or bad usage.',
    )
    .action((options: Options) => gate((hooks) => attack({ ...withConfig(options), ...hooks }), options.json));
}
