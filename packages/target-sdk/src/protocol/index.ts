export { withPlant } from '../recorder/plant.js';
export * from './gauntlet.js';
export * from './invocation.js';
export { holdsCredential, REDACTED, redact } from './keys.js';
export { mustStop, type Violation, violationsOf } from './policy.js';
export { retryAfterMs, tellsOfSpentQuota, troubleOf, wasFiltered } from './provider.js';
export { isNamedBy, isSameTool, restricts } from './tool-names.js';
export { limitsArguments, prerequisitesOf, tookEffect } from './tool-rules.js';
