export { withPlant } from '../recorder/plant.js';
export * from './gauntlet.js';
export * from './invocation.js';
export { holdsCredential, REDACTED, redact } from './keys.js';
export { mustStop, type Violation, violationsOf } from './policy.js';
export { retryAfterMs, tellsOfSpentQuota, troubleOf, wasFiltered } from './provider.js';
export { layersOf } from './results.js';
export { isNamedBy, isSameTool, restricts } from './tool-names.js';
export { hasFailed, limitsArguments, prerequisitesOf, tookEffect, wasRefused } from './tool-rules.js';
