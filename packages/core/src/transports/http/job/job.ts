import { retryAfterMs, troubleOf, wasFiltered } from '@gauntlet/target-sdk/protocol';
import { clip } from '../../../clip.js';
import { leavesOf, readPath } from '../../../files/path.js';
import { MAX_REPLY_BYTES } from '../../../limits.js';
import type { Block, Fault, StepEvent } from '../../../model/events.js';
import { endingOf, fault, isEnding } from '../../../model/events.js';
import { pause } from '../../../pause.js';
import type { HttpRequest, HttpResponse } from '../../client/client.js';
import { timedOut, tooLong } from '../../client/cut-short.js';
import { isEnvelopeField } from '../../received/envelope.js';
import { inBody, type Request, received, withReceived } from '../../received/received.js';
import type { Fields, TransportSettings } from '../../transport.js';
import type { ReadReply } from '../read-reply.js';
import { isNamedEnd } from '../reply-end.js';
import { findReplyField, USUAL_REPLY_FIELDS } from '../reply-field.js';
import { bodyOf } from './acknowledgement.js';
import { linkIn, onOrigin, pollAddress } from './poll-address.js';
import { type JobState, saysToWait, stateOf } from './state.js';

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 1000;
const ASK_AGAIN = [202, 204, 304, 425, 429, 502, 503, 504];
const SEE_OTHER = [301, 302, 303];
const NOT_THE_JOB = [403, 404, 405, 410];

export interface Job {
  acknowledgement: HttpResponse;
  /** The request that submitted it. Polls are sent by the same user, in the same conversation. */
  submitted: HttpRequest;
  session: string;
  read(response: HttpResponse, fields: Fields): ReadReply;
}

/** What a body says in words, apart from ids and times. */
const wordsIn = (response: HttpResponse): string[] =>
  leavesOf(bodyOf(response) ?? response.text).flatMap(({ path, value }) =>
    typeof value === 'string' && value.trim() !== '' && !isEnvelopeField(path, value) ? [value] : [],
  );

/** Only a job that says it is done, or that has no state and something new to say, has answered. */
function phaseOf(poll: HttpResponse, acknowledged: string[], replyEnd: string | undefined): JobState['phase'] {
  if (ASK_AGAIN.includes(poll.status)) return 'waiting';
  const body = bodyOf(poll);
  if (poll.status >= 300 || poll.cut || (replyEnd && isNamedEnd(replyEnd, poll.text, body))) return 'done';
  const state = stateOf(body);
  if (replyEnd) return state?.phase === 'failed' ? 'failed' : 'waiting';
  const isNews = wordsIn(poll).some((text) => !acknowledged.includes(text) && !saysToWait(text));
  return state?.phase ?? (isNews ? 'done' : 'waiting');
}

function failureIn(poll: HttpResponse): Block | Fault {
  const { status, text } = poll;
  const body = bodyOf(poll);
  return troubleOf(body)?.kind === 'filter' || wasFiltered(body)
    ? { type: 'block', status, text }
    : fault('server_error', 'The job failed.', { text, fix: "Look for the error in the agent's log." });
}

function outOfTime(last: HttpResponse, { timeoutMs, replyEnd }: TransportSettings): Fault {
  const state = stateOf(bodyOf(last));
  if (!state || !(state.phase === 'unknown' || (replyEnd && state.phase === 'done'))) return timedOut(timeoutMs);
  return fault('unreadable', `The job's last state was ${clip(state.said, 80)}, which is not known to end it.`, {
    fix: 'If the job is done by then, name that state with --reply-end FIELD=VALUE. If not, raise --timeout.',
  });
}

/** Gives the job's last response, or why there is none. All others go into `passed`. */
async function poll(
  job: Job,
  settings: TransportSettings,
  passed: HttpResponse[],
): Promise<HttpResponse | Block | Fault> {
  const { acknowledgement, submitted, session } = job;
  const { signal } = submitted;
  const acknowledged = wordsIn(acknowledgement);
  let url = pollAddress(acknowledgement, bodyOf(acknowledgement), { ...settings, url: submitted.url, session });
  let { replyEnd } = settings;
  let last = acknowledgement;
  let deadline = performance.now() + settings.timeoutMs;
  let size = 0;
  for (let polls = 0; url instanceof URL; polls++) {
    const left = deadline - performance.now();
    if (left <= 0) return outOfTime(last, settings);
    const usual = Math.min(FIRST_WAIT_MS * 1.5 ** polls, LONGEST_WAIT_MS);
    await pause(Math.min(Math.max(retryAfterMs(last.headers) ?? 0, usual), left), signal);
    // The wait for the run's own rate limit is not the agent's time.
    const queuedAt = performance.now();
    const refusal = await settings.admit?.(signal);
    if (refusal) return refusal;
    deadline += performance.now() - queuedAt;

    const answer = await settings.http.request({ ...submitted, url, json: undefined, isAdmitted: true });
    if ('cause' in answer) {
      // Given back as it is, such a fault would have the message submitted a second time.
      if (answer.cause === 'unreachable' || answer.cause === 'dropped') continue;
      return answer;
    }
    const leadsOn = SEE_OTHER.includes(answer.status) || answer.status === 202;
    const next = leadsOn ? linkIn(answer, undefined) : undefined;
    const phase = next ? 'waiting' : phaseOf(answer, acknowledged, replyEnd);
    if (phase === 'done' && !NOT_THE_JOB.includes(answer.status)) return answer;

    const isRepeat = answer.text === last.text;
    passed.push(isRepeat ? { ...answer, text: '' } : answer);
    size += isRepeat ? 0 : answer.text.length;
    last = answer;
    if (phase === 'failed') return failureIn(answer);
    if (phase === 'done')
      return fault('unreadable', `The job's address answered HTTP ${answer.status}.`, {
        fix: 'Check --poll-url, and that the credentials may read jobs.',
      });
    if (size > MAX_REPLY_BYTES) return tooLong();
    if (next && answer.status !== 202) replyEnd = undefined;
    if (next && !(settings.pollUrl && answer.status === 202)) url = onOrigin(next, url);
  }
  return url;
}

/** Beside a job's result, "message" is a remark on the job. */
function resultFieldOf(body: unknown, sent: string): string | undefined {
  const result = readPath(body, 'result');
  if (typeof result === 'string')
    return findReplyField(body, undefined, sent)?.replace(/^message$/, 'result') ?? 'result';
  const inner = findReplyField(result, undefined, sent);
  return inner && `result.${inner}`;
}

function readResult(job: Job, result: HttpResponse, fields: Fields, sent: string): ReadReply {
  const responseField = fields.responseField ?? resultFieldOf(bodyOf(result), sent);
  const read = job.read({ ...result, status: result.status < 300 ? 200 : result.status }, { ...fields, responseField });
  const ending = endingOf(read.events);
  const isRemark =
    ending.type === 'reply' &&
    ((ending.source === 'message' && !fields.responseField && stateOf(bodyOf(result))) ||
      wordsIn(job.acknowledgement).includes(ending.text));
  const instead = isRemark
    ? fault('unreadable', 'The finished job has only a remark on itself where the reply was looked for.', {
        text: result.text,
        fix: 'Name the field that holds the answer with --response-field.',
      })
    : undefined;
  return { ...read, events: read.events.map((event) => (instead && isEnding(event) ? instead : event)) };
}

/** Polls until the job is done. Only its result is read as the reply, and all that came on the way is searched. */
export async function awaitJob(
  job: Job,
  settings: TransportSettings,
  request: Request,
): Promise<Pick<ReadReply, 'events' | 'session' | 'shown'>> {
  const passed = [job.acknowledgement];
  const last = await poll(job, settings, passed);
  const read = 'headers' in last ? readResult(job, last, settings, request.message) : undefined;
  let events: StepEvent[] =
    'headers' in last ? withReceived(read?.events ?? [], last, request, () => read?.beside() ?? []) : [last];
  for (const response of passed) {
    const body = bodyOf(response);
    events = withReceived(events, response, request, () =>
      body === undefined
        ? [received('body', response.text, false)]
        : inBody(response.text, body, settings.traceField, USUAL_REPLY_FIELDS),
    );
  }
  const assigned = settings.sessionField && readPath(bodyOf(job.acknowledgement), settings.sessionField);
  return { events, session: read?.session ?? assigned, shown: read?.shown };
}
