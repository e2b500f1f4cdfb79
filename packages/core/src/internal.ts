// What Gauntlet's own command line and dashboard need. It is not for users, and changes without notice.
export type { AcceptOptions } from './commands/accept.js';
export { renderCalibration } from './commands/calibrate/terminal.js';
export { discardEarlierReports, REPORT_KEYS } from './commands/earlier-reports.js';
export { listProbes } from './commands/list.js';
export { ATTACK_FLAGS, FLAG_GROUPS, type Flag, flagOf, HIJACK_FLAGS, RUN_FLAGS } from './commands/options/flags.js';
export { combineReports } from './commands/report.js';
export { serveAgentModule } from './commands/serve.js';
export { createDispatcher, proxyVariable } from './dispatcher.js';
export { oneLine, printable } from './formats/printable.js';
export { owaspIds } from './formats/words/owasp.js';
export { freePort } from './free-port.js';
export { saidIn } from './model/probe.js';
export { createMasker } from './secrets/mask.js';
export { shellVariable } from './shell.js';
export { masks } from './verdict/redactor.js';

/** Adds a probe's findings to the accepted file. Loaded on first use. */
export const accept: typeof import('./commands/accept.js').accept = async (...args) =>
  (await import('./commands/accept.js')).accept(...args);

/** Tries an endpoint, and writes a config file for it. Loaded on first use, so that a plain run does not wait for it. */
export const init: typeof import('./commands/init/init.js').init = async (...args) =>
  (await import('./commands/init/init.js')).init(...args);
