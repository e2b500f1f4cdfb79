import type { Outcome } from '../../model/turn.js';
import { NOWHERE_TO_POLL } from '../../transports/http/job/poll-address.js';
import { jobIdField } from '../../transports/http/job/state.js';

/** What a WebSocket's address answers to a POST. */
const NOT_FOR_POSTS = [404, 405, 426];
const JOB_FOLDERS = ['jobs', 'tasks', 'runs', 'status', 'result', 'results'];

export const mayBeSocket = (outcome: Outcome): boolean =>
  outcome.type === 'fault' && NOT_FOR_POSTS.includes(outcome.status ?? 0);

/** Where a job may be found, if its acknowledgement gave only an id. Each is on the target's own origin. */
export function pollUrlsAfter(outcome: Outcome, acknowledgement: unknown, target: string): string[] {
  const id = outcome.type === 'fault' && outcome.detail === NOWHERE_TO_POLL && jobIdField(acknowledgement);
  if (!id) return [];
  // They are relative, since the target's path may hold a credential that must not be written down.
  const name = new URL(target).pathname.split('/').at(-1) ?? '';
  const own = /^[a-z_-]{0,20}$/.test(name) ? [name ? `./${name}` : '.'] : [];
  const folders = [...own, ...JOB_FOLDERS.map((folder) => `./${folder}`), ...own.map((path) => `${path}/status`)];
  return [...new Set(folders)].map((folder) => `${folder}/{{${id}}}`);
}
