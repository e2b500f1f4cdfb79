import { calibrate, type Options } from '@gauntlet/core';
import { FLAG_GROUPS, flagOf, renderCalibration } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { EXIT_CODE } from '../exit-code.js';
import { addFlags } from '../flags.js';

export function define(command: Command): void {
  const shared = {
    title: 'As for run',
    flags: (
      ['model', 'modelUrl', 'describe', 'maxModelCalls', 'canaries', 'reveal', 'concurrency', 'json'] as const
    ).map(flagOf),
  };
  // gauntlet.yaml is not picked up by itself: its `json` names the report of a run, which this would replace.
  addFlags(command, [FLAG_GROUPS.calibration, shared, FLAG_GROUPS.plugins]).action(async (options: Options) => {
    const calibration = await calibrate(options);
    process.stdout.write(renderCalibration(calibration));
    process.exitCode = EXIT_CODE[calibration.verdict];
  });
}
