import type { Report, Result } from '@gauntlet/core';

/**
 * Each tests an agent in its own way, so a report of one says nothing of what another has found. `suite` is a run of
 * saved failures alone.
 */
export const COMMANDS = ['run', 'suite', 'attack', 'hijack'] as const;

export type Command = (typeof COMMANDS)[number];

const isSaved = ({ probe_id }: Result): boolean => probe_id.startsWith('saved-');

export function commandOf(result: Result, { attack, results }: Report): Command {
  if (attack) return 'attack';
  if (result.category === 'hijack') return 'hijack';
  if (isSaved(result)) return results.every(isSaved) ? 'suite' : 'run';
  return result.category === 'attack' ? 'attack' : 'run';
}

const commandsAmong = (results: readonly Result[], report: Report): Command[] =>
  [...new Set(results.map((result) => commandOf(result, report)))].sort();

/** A merged report can have several. A pass of saved failures beside other probes is a pass of the suite too. */
export function commandsOf(report: Report | undefined): Command[] {
  if (!report?.results.length) return [report?.attack ? 'attack' : 'run'];
  const commands = commandsAmong(report.results, report);
  const hasPassedSuite = report.verdict === 'pass' && commands.includes('run') && report.results.some(isSaved);
  return hasPassedSuite ? [...commands, 'suite'] : commands;
}

/** The commands of a failing merged report that have no part in its failure. */
export function sparedIn(report: Report | undefined): Command[] {
  if (report?.verdict !== 'fail') return [];
  const failed = report.results.filter(({ status }) => status === 'failed');
  const blamed = commandsAmong(failed, report);
  return commandsOf(report).filter((command) => !blamed.includes(command));
}
