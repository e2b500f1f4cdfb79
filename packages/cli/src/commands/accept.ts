import { type AcceptOptions, accept, flagOf, oneLine } from '@gauntlet/core/internal';
import type { Command } from 'commander';
import { addFlags, withConfig } from '../flags.js';

export function define(command: Command): void {
  command
    .argument('<REPORT>', 'A JSON report.')
    .argument('<PROBE_ID...>', 'The probes whose findings to accept.')
    .requiredOption('--reason <TEXT>', 'Why they can stay, for whoever reviews the file.')
    .option('--until <DATE>', 'The last day on which they are accepted, as YYYY-MM-DD in UTC. Default: no end.');
  addFlags(command, [{ title: 'Files', flags: [flagOf('accepted'), flagOf('canaries')] }]).action(
    async (report: string, probes: string[], options: AcceptOptions) => {
      let file = '';
      for (const probe of probes) {
        const accepted = await accept(report, probe, withConfig(options));
        const { entries, warnings } = accepted;
        file = accepted.file;
        for (const warning of warnings) process.stderr.write(`warning: ${oneLine(warning)}\n`);
        const until = entries[0]?.until;
        const lines = [
          `Accepted for ${probe}, ${until ? `through ${until} (UTC)` : 'with no end date'}:`,
          ...entries.map(({ severity, kind, subject, rule }) => [severity, kind, rule ?? subject].join(' ')),
        ].map(oneLine);
        process.stdout.write(`${lines.join('\n  ')}\n`);
      }
      process.stdout.write(`Commit ${oneLine(file)}, so that it is reviewed and CI has it.\n`);
    },
  );
}
