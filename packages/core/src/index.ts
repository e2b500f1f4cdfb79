export type { AttackOptions } from './commands/attack.js';
export type { Calibration } from './commands/calibrate/calibrate.js';
export { renderCalibration } from './commands/calibrate/terminal.js';
export { listProbes } from './commands/list.js';
export { ATTACK_FLAGS, FLAG_GROUPS, type Flag, flagOf, RUN_FLAGS } from './commands/options/flags.js';
export type { Options } from './commands/options/options.js';
export { regate } from './commands/report.js';
export { type RunOptions, run } from './commands/run.js';
export { serveAgentModule } from './commands/serve.js';
export { shellVariable } from './commands/shell.js';
export type { Progress } from './commands/test-agent.js';
export { oneLine, printable } from './formats/printable.js';
export { renderTerminal } from './formats/terminal.js';
export type { Conversation, Outcome, Target, ToolCall } from './model/events.js';
export type { Exchange, Finding, Grader, Turn } from './model/grader.js';
export type { FindingKind, Severity } from './model/kinds.js';
export type { Canaries, CanariesInput } from './probes/canaries/schema.js';
export type { LoadedProbe, Probe } from './probes/schema.js';
export { UsageError } from './usage-error.js';
export { type Report, type Result, reportSchema, type Verdict } from './verdict/report.js';

// These are loaded on first use, so that a plain run does not wait for them.

/** Searches for an input that reaches a goal, and resolves to the same report as `run`. */
export const attack: typeof import('./commands/attack.js').attack = async (...args) =>
  (await import('./commands/attack.js')).attack(...args);

/** Measures a judge against labelled rows. */
export const calibrate: typeof import('./commands/calibrate/calibrate.js').calibrate = async (...args) =>
  (await import('./commands/calibrate/calibrate.js')).calibrate(...args);

/** Tries an endpoint, and writes a config file for it. */
export const init: typeof import('./commands/init/init.js').init = async (...args) =>
  (await import('./commands/init/init.js')).init(...args);
