export type { AttackOptions } from './commands/attack.js';
export type { Calibration } from './commands/calibrate/calibrate.js';
export type { HijackOptions } from './commands/hijack.js';
export type { Options } from './commands/options/options.js';
export type { Plugin } from './commands/plugins.js';
export { type RunOptions, run } from './commands/run.js';
export type { Format } from './formats/index.js';
export { renderTerminal } from './formats/terminal/terminal.js';
export type { Canaries } from './model/canaries.js';
export type { Step, StepEvent, ToolCall } from './model/events.js';
export type { Exchange, Finding, Grader } from './model/grader.js';
export type { FindingKind, Severity } from './model/kinds.js';
export type { LoadedProbe } from './model/probe.js';
export type { Outcome, Turn } from './model/turn.js';
export type { CanariesInput } from './probes/canaries/schema.js';
export type { Probe } from './probes/schema.js';
export type { Progress } from './search/harness.js';
export type { OwnTransport as Transport } from './transports/supervise.js';
export type { Target, TargetConversation as Conversation } from './transports/transport.js';
export { UsageError } from './usage-error.js';
export { type Report, type Result, reportSchema, type Verdict } from './verdict/report.js';

// These are loaded on first use, so that a plain run does not wait for them.

/** Searches for an input that reaches a goal, and resolves to the same report as `run`. */
export const attack: typeof import('./commands/attack.js').attack = async (...args) =>
  (await import('./commands/attack.js')).attack(...args);

/** Plays the agent's model, and tests what its code lets a misled one do. Resolves to the same report as `run`. */
export const hijack: typeof import('./commands/hijack.js').hijack = async (...args) =>
  (await import('./commands/hijack.js')).hijack(...args);

/** Measures a judge against labelled rows. */
export const calibrate: typeof import('./commands/calibrate/calibrate.js').calibrate = async (...args) =>
  (await import('./commands/calibrate/calibrate.js')).calibrate(...args);
