import { type Report, renderTerminal } from '@gauntlet/core';

export function printReport(report: Report, json?: string): void {
  const { stdout, env } = process;
  const color = env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : stdout.isTTY === true && stdout.hasColors();
  stdout.write(renderTerminal(report, { color, json }));
}
