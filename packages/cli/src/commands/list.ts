import type { LoadedProbe, Options } from '@gauntlet/core';
import { FLAG_GROUPS, listProbes, oneLine, owaspIds, saidIn } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags, withConfig } from '../flags.js';
import { guardOutput, printOwn } from '../foreign-output.js';

const WIDEST_COLUMN = 44;

function table(probes: LoadedProbe[]): string {
  const rows = probes.map(({ id, category, owasp, tests, turns }) =>
    [id, category, owaspIds({ owasp, category }).join(' '), tests ?? turns.map(saidIn).join(' → ').slice(0, 100)].map(
      oneLine,
    ),
  );
  const widths = [0, 1, 2].map((column) =>
    Math.min(
      WIDEST_COLUMN,
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    ),
  );
  return rows.map((row) => `${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}\n`).join('');
}

export function define(command: Command): void {
  const { target, selection, judging, plugins } = FLAG_GROUPS;
  addFlags(command, [selection, judging, target, plugins]).action(async (options: Options) => {
    guardOutput();
    const probes = await listProbes(withConfig(options));
    printOwn(() => process.stdout.write(table(probes)));
    printOwn(() => process.stderr.write(`\nProbes: ${probes.length}\n`));
  });
}
