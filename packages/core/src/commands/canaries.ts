import type { Canaries } from '../model/canaries.js';
import { loadCanaries } from '../probes/canaries/load.js';
import { withMadeUpSecret } from './made-up-secret.js';
import type { Settings } from './options/options.js';
import { withUsers } from './options/users.js';

/** All that must not happen in a run: what the canaries say, the users' secrets, and the gateway's made-up one. */
export const canariesFor = async (settings: Settings): Promise<Canaries> =>
  withUsers(withMadeUpSecret(await loadCanaries(settings.canaries), settings), settings);
