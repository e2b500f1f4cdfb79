import { isObject } from '../../../files/fields.js';
import { readPath } from '../../../files/path.js';

const WAITING =
  /^\W*(accepted|(en)?queued|in.?queue|pending|waiting|scheduled|submitted|created|received|not.?started|start(ed|ing)|running|processing|working|in.?progress|retry(ing)?)\W*$/i;
const DONE = /^(done|completed?|finished|succeeded|success(ful)?|ok|ready|2\d\d)$/i;
const FAILED = /^(fail(ed|ure)?|error(ed)?|cancell?ed|aborted|expired|terminated|revoked|timed?.?out|[45]\d\d)$/i;

/** A wrapper's "ok" may stand around the job's own state. */
const OF_A_WRAPPER = /^(ok|success|2\d\d)$/i;
const HOLDERS = ['', 'data.', 'job.', 'task.', 'run.'];
const STATE_FIELDS = HOLDERS.flatMap((holder) =>
  ['status', 'state', 'status.state', 'job_status', 'task_status', 'runtimeStatus'].map((name) => holder + name),
);
const ID_FIELDS = [
  ...['job', 'task', 'run', 'request', 'operation', 'event'].flatMap((name) => [`${name}_id`, `${name}Id`]),
  'id',
];

export interface JobState {
  phase: 'waiting' | 'done' | 'failed' | 'unknown';
  /** As `--reply-end` would name it. */
  said: string;
  /** The word may only say that the request went well. */
  isVague?: boolean;
}

export const saysToWait = (text: string): boolean => WAITING.test(text);

/** A few words that break off, such as "Thinking…", in any language. */
export const trailsOff = (text: string): boolean => text.length <= 60 && /(…|\.\.\.)[^\p{L}\p{N}]*$/u.test(text);

/** What a body says of its job's progress, if anything. */
export function stateOf(body: unknown): JobState | undefined {
  const words = STATE_FIELDS.flatMap((path) => {
    const value = readPath(body, path);
    return typeof value === 'string' || typeof value === 'number' ? [{ path, word: String(value) }] : [];
  });
  const own = words.find(({ word }) => !OF_A_WRAPPER.test(word));
  const flag = ['done', 'ready', 'finished', 'completed'].find((name) => typeof readPath(body, name) === 'boolean');
  if (!own && flag && isObject(body))
    return { phase: body[flag] ? (body.error ? 'failed' : 'done') : 'waiting', said: `${flag}=${body[flag]}` };
  const { path, word } = own ?? words[0] ?? {};
  if (word === undefined) return undefined;
  const phase = WAITING.test(word) ? 'waiting' : DONE.test(word) ? 'done' : FAILED.test(word) ? 'failed' : 'unknown';
  return { phase, said: `${path}=${word}`, isVague: !own };
}

/** The field in which an acknowledgement names its job. */
export const jobIdField = (body: unknown): string | undefined =>
  HOLDERS.flatMap((holder) => ID_FIELDS.map((name) => holder + name)).find((path) =>
    ['string', 'number'].includes(typeof readPath(body, path)),
  );
