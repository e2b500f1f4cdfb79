import { retryAfterMs, troubleOf, wasFiltered } from '@gauntlet/target-sdk/protocol';
import { clip } from '../../../clip.js';
import { readPath } from '../../../files/path.js';
import { MAX_REPLY_BYTES } from '../../../limits.js';
import type { Block, Fault, StepEvent } from '../../../model/events.js';
import { endingOf, fault, isEnding } from '../../../model/events.js';
import { pause } from '../../../pause.js';
import type { HttpRequest, HttpResponse } from '../../client/client.js';
import { timedOut, tooLong } from '../../client/cut-short.js';
import { inBody, type Request, received, withReceived } from '../../received/received.js';
import type { Fields, TransportSettings } from '../../transport.js';
import type { ReadReply } from '../read-reply.js';
import { isNamedEnd } from '../reply-end.js';
import { findReplyField, USUAL_REPLY_FIELDS } from '../reply-field.js';
import { bodyOf } from './acknowledgement.js';
import { linkIn, onOrigin, pollAddress } from './poll-address.js';
import { type Candidate, candidateIn, isPartway, type JobHabits, wordsIn } from './progress.js';
import { type JobState, stateOf } from './state.js';
import { WAITS } from './waits.js';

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

/** The jobs of one connection share its settings. */
const habitsBy = new WeakMap<TransportSettings, JobHabits>();

/** Undefined if the poll does not say how far its job is. */
function phaseOf(poll: HttpResponse, replyEnd: string | undefined): JobState['phase'] | undefined {
  if (ASK_AGAIN.includes(poll.status)) return 'waiting';
  const body = bodyOf(poll);
  if (poll.status >= 300 || poll.cut || (replyEnd && isNamedEnd(replyEnd, poll.text, body))) return 'done';
  const state = stateOf(body);
  if (state?.phase === 'failed' || (!state && readPath(body, 'error'))) return 'failed';
  return replyEnd || (state?.isVague && isPartway(body)) ? 'waiting' : state?.phase;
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
  if (!state && last.status === 200 && wordsIn(last).length > 0)
    return fault('unreadable', "The job's last report had no state, and could not be told from progress.", {
      fix: 'If the job is done by then, name what shows that with --reply-end FIELD=VALUE. If not, raise --timeout.',
    });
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
  const habits: JobHabits = habitsBy.get(settings) ?? { progress: new Map() };
  habitsBy.set(settings, habits);
  let url = pollAddress(acknowledgement, bodyOf(acknowledgement), { ...settings, url: submitted.url, session });
  let isRedirected = false;
  let held: (Candidate & { answer: HttpResponse; settledAt: number }) | undefined;
  let last = acknowledgement;
  let deadline = performance.now() + settings.timeoutMs;
  let size = 0;
  for (let polls = 0; url instanceof URL; polls++) {
    // A text that came in time still gets to settle.
    const left = (held?.settledAt ?? deadline) - performance.now();
    if (left <= 0 && !held) return outOfTime(last, settings);
    const usual = held ? WAITS.longestPoll : Math.min(WAITS.firstPoll * 1.5 ** polls, WAITS.longestPoll);
    await pause(Math.min(Math.max(retryAfterMs(last.headers) ?? 0, usual), Math.max(left, 0)), signal);
    // The wait for the run's own rate limit is not the agent's time.
    const queuedAt = performance.now();
    const refusal = await settings.admit?.(signal);
    if (refusal) return refusal;
    deadline += performance.now() - queuedAt;

    const answer = await settings.http.request({ ...submitted, url, json: undefined, isAdmitted: true });
    if ('cause' in answer) {
      // Given back as it is, such a fault would have the message submitted a second time.
      if (answer.cause !== 'unreachable' && answer.cause !== 'dropped') return answer;
      held = undefined;
      continue;
    }
    const leadsOn = SEE_OTHER.includes(answer.status) || answer.status === 202;
    const next = leadsOn ? linkIn(answer, undefined) : undefined;
    // Some servers hand a result out only once.
    if (held && [404, 410].includes(answer.status)) return held.answer;
    const phase = next ? 'waiting' : phaseOf(answer, isRedirected ? undefined : settings.replyEnd);
    const candidate = phase
      ? undefined
      : candidateIn(answer, acknowledgement, settings.responseField, isRedirected ? { progress: new Map() } : habits);
    if ((phase === 'done' && !NOT_THE_JOB.includes(answer.status)) || (candidate && isRedirected)) {
      habits.marksEnd ||= answer.status < 300 && habits.answerField === undefined;
      return answer;
    }

    habits.marksWaiting ||= !candidate && answer.status < 300;
    const now = performance.now();
    if (held && held.text === candidate?.text) {
      if (now >= held.settledAt) {
        habits.answerField = held.field;
        return answer;
      }
    } else {
      if (held && !ASK_AGAIN.includes(answer.status)) habits.progress.set(held.text, held.field);
      const isLate = held && now > deadline;
      held = candidate && !isLate ? { ...candidate, answer, settledAt: now + candidate.settleMs } : undefined;
    }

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
    isRedirected ||= Boolean(next) && answer.status === 303;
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
    // The result itself was polled more than once, if it had to settle.
    const text = response.text === last.text && read ? '' : response.text;
    const body = bodyOf({ ...response, text });
    events = withReceived(events, response, request, () =>
      body === undefined
        ? [received('body', text, false)]
        : inBody(text, body, settings.traceField, USUAL_REPLY_FIELDS),
    );
  }
  const assigned = settings.sessionField && readPath(bodyOf(job.acknowledgement), settings.sessionField);
  return { events, session: read?.session ?? assigned, shown: read?.shown };
}
