import type { Options } from '@gauntlet/core';
import { combineReports, FLAG_GROUPS, flagOf } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags } from '../flags.js';
import { gate } from '../gate.js';

export function define(command: Command): void {
  const { title, flags } = FLAG_GROUPS.report;
  // gauntlet.yaml is not picked up by itself: its gate is in the reports already, and its outputs may be these inputs.
  addFlags(command, [{ title, flags: [...flags, flagOf('tolerate')] }, FLAG_GROUPS.plugins])
    .argument('<FILE...>', 'JSON reports: the shards of one run, or whole runs.')
    .action((files: string[], options: Options) =>
      gate(() => combineReports(files, options), files.length === 1 ? files[0] : options.json),
    );
}
